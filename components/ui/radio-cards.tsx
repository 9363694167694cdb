import { type ReactNode, useId } from 'react';

interface RadioCardsProps<Value extends string> {
  legend: string;
  options: readonly Value[];
  words: Record<Value, { label: string; does: string }>;
  value: Value | null;
  onChange: (value: Value) => void;
}

/** One of a few choices, each with a line on what it means. */
export function RadioCards<Value extends string>(props: RadioCardsProps<Value>): ReactNode {
  const { legend, options, words, value, onChange } = props;
  const name = useId();
  return (
    <fieldset className="grid gap-1.5">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      {options.map((option) => (
        <label
          key={option}
          className="flex cursor-pointer items-start gap-2.5 rounded-md border px-3 py-2 has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input
            type="radio"
            name={name}
            required
            checked={value === option}
            onChange={() => onChange(option)}
            className="mt-1"
          />
          <span>
            <span className="block font-medium">{words[option].label}</span>
            <span className="block text-muted text-xs">{words[option].does}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
