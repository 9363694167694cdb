import { Check, SlidersHorizontal } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { DropdownMenu as Menu } from 'radix-ui';
import type { ReactNode } from 'react';
import { usePreferences } from '@/components/data/preferences';
import { Button } from '@/components/ui/button';

interface ChoicesProps<Value extends string> {
  label: string;
  names: Record<Value, string>;
  value: Value | undefined;
  onChange: (value: Value) => void;
}

function Choices<Value extends string>({ label, names, value, onChange }: ChoicesProps<Value>): ReactNode {
  return (
    <Menu.RadioGroup aria-label={label} value={value} onValueChange={(chosen) => onChange(chosen as Value)}>
      <Menu.Label className="px-2 py-1.5 text-muted text-xs">{label}</Menu.Label>
      {Object.entries<string>(names).map(([choice, name]) => (
        <Menu.RadioItem
          key={choice}
          value={choice}
          className="flex h-8 cursor-pointer items-center justify-between rounded-md px-2 -outline-offset-2 data-highlighted:bg-subtle"
        >
          {name}
          <Menu.ItemIndicator>
            <Check aria-hidden className="size-3.5" />
          </Menu.ItemIndicator>
        </Menu.RadioItem>
      ))}
    </Menu.RadioGroup>
  );
}

export function DisplayMenu(): ReactNode {
  const [{ theme, zone }, change] = usePreferences();
  const [linkedZone, setLinkedZone] = useQueryState('tz');
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button variant="ghost" size="icon" aria-label="Theme and time zone">
          <SlidersHorizontal aria-hidden />
        </Button>
      </Menu.Trigger>
      <Menu.Content align="end" sideOffset={6} className="z-50 w-44 rounded-lg border bg-surface p-1 shadow-lg">
        <Choices
          label="Theme"
          names={{ system: 'System', light: 'Light', dark: 'Dark' }}
          value={theme}
          onChange={(chosen) => change({ theme: chosen })}
        />
        <Menu.Separator className="-mx-1 my-1 border-t" />
        <Choices<typeof zone>
          label="Times"
          names={{ local: 'Local', utc: 'UTC' }}
          value={linkedZone ? undefined : zone}
          onChange={(chosen) => {
            change({ zone: chosen });
            void setLinkedZone(null);
          }}
        />
      </Menu.Content>
    </Menu.Root>
  );
}
