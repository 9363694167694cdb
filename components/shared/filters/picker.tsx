'use client';

import clsx from 'clsx';
import { useCombobox } from 'downshift';
import { Check, ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { formatCount } from '@/components/data/format';
import { comboboxReducer, keepCaretKeys } from '@/components/ui/combobox';
import { CONTROL, Input } from '@/components/ui/input';
import { matchOptions } from './options';

export const POPOVER = 'z-50 w-72 max-w-[calc(100vw-2rem)] rounded-lg border border-line-strong bg-surface shadow-lg';

const CHOOSE = 'Choose…';

interface PickerProps {
  label: string;
  /** What having no value is called: "All workspaces". Without it, a value must be chosen. */
  none?: string;
  value: string | null;
  options: readonly string[];
  /** Offer the typed text as well: a list may be cut short. */
  free?: boolean;
  onOpen?: () => void;
  /** For a list that the server searches: the typed text, and null when the picker closes. */
  onSearch?: (text: string | null) => void;
  onChange: (value: string | null) => void;
}

/** One value out of a long list, found by typing. */
export function Picker(props: PickerProps): ReactNode {
  const { label, none, value, onOpen, onSearch, onChange } = props;
  const [open, setIsOpen] = useState(false);
  function setOpen(isOpen: boolean): void {
    setIsOpen(isOpen);
    onSearch?.(isOpen ? '' : null);
  }
  function choose(chosen: string | null): void {
    setOpen(false);
    onChange(chosen);
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        onClick={() => open || onOpen?.()}
        aria-label={`${label}: ${value ?? none ?? CHOOSE}`}
        className={clsx(CONTROL, 'inline-flex items-center justify-between gap-1.5 pr-2 pl-2.5 sm:max-w-56')}
      >
        <span className={clsx('truncate', value !== null && 'font-medium text-accent')}>{value ?? none ?? CHOOSE}</span>
        <ChevronDown aria-hidden className="size-3.5 shrink-0 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label={label} align="start" sideOffset={4} collisionPadding={16} className={POPOVER}>
          <Choices {...props} onChange={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Choices({ label, none, value, options, free = false, onSearch, onChange }: PickerProps): ReactNode {
  const [text, setText] = useState('');
  const { shown: matches, more } = matchOptions(options, text, value, free);
  const shown = matches.filter((option) => (option ?? none) !== undefined);
  const { getInputProps, getMenuProps, getItemProps, highlightedIndex } = useCombobox({
    // Wrapped, because null is an option here and means "nothing chosen" to downshift.
    items: shown.map((option) => ({ option })),
    itemToString: (item) => item?.option ?? '',
    inputValue: text,
    isOpen: true,
    defaultHighlightedIndex: 0,
    // An option stays highlighted, so that Enter always chooses one.
    stateReducer: (state, action) =>
      action.type === useCombobox.stateChangeTypes.MenuMouseLeave ? state : comboboxReducer(state, action),
    onSelectedItemChange: ({ selectedItem }) => selectedItem && onChange(selectedItem.option),
  });
  const prompt = `Find ${/^[AEIO]/.test(label) ? 'an' : 'a'} ${label.toLowerCase()}`;

  return (
    <>
      <div className="border-b p-2">
        <Input
          {...getInputProps({
            'aria-label': prompt,
            onChange: ({ currentTarget }) => {
              setText(currentTarget.value);
              onSearch?.(currentTarget.value.trim());
            },
            onKeyDown: keepCaretKeys,
          })}
          placeholder={prompt}
          maxLength={200}
          className="w-full"
        />
      </div>
      <div {...getMenuProps({ 'aria-label': label })} className="max-h-64 overflow-y-auto p-1 empty:hidden">
        {shown.map((option, index) => (
          <div
            key={option ?? ''}
            {...getItemProps({ item: { option }, index, 'aria-selected': option === value })}
            className={clsx(
              'flex cursor-pointer items-center gap-2 rounded px-2 py-1.5',
              index === highlightedIndex && 'bg-subtle',
            )}
          >
            <span className="wrap-anywhere grow">{option ?? none}</span>
            {option !== null && free && !options.includes(option) && (
              <span className="shrink-0 text-muted text-xs">not listed</span>
            )}
            {option === value && <Check aria-hidden className="size-3.5 shrink-0" />}
          </div>
        ))}
      </div>
      <p role="status" className="px-3 py-2 text-muted text-xs empty:hidden">
        {shown.length === 0 && 'Nothing matches.'}
        {more > 0 && `${onSearch ? 'There are' : formatCount(more)} more. Type to narrow the list.`}
      </p>
    </>
  );
}
