import { X } from 'lucide-react';
import type { ReactNode } from 'react';

/** A filter that a link brought along, and that has no control of its own. */
export function FilterChip({
  label,
  value,
  onRemove,
}: {
  label: string;
  value: string;
  onRemove: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      aria-label={`Remove the filter ${label}: ${value}`}
      title={value}
      onClick={onRemove}
      className="col-span-2 inline-flex h-8 min-w-0 items-center gap-1.5 rounded-md bg-accent-soft px-2.5 text-accent sm:max-w-80"
    >
      <span className="shrink-0">{label}:</span> <span className="mr-auto truncate font-medium">{value}</span>
      <X aria-hidden className="size-3.5 shrink-0" />
    </button>
  );
}

interface FilterChipsProps<Name extends string> {
  /** For each filter, its label, and its text if that is not its value. */
  chips: Record<Name, readonly [label: string, text?: string]>;
  filters: NoInfer<Record<Name, string | null>>;
  set: (change: NoInfer<Partial<Record<Name, null>>>) => void;
}

export function FilterChips<Name extends string>({ chips, filters, set }: FilterChipsProps<Name>): ReactNode {
  return (Object.keys(chips) as Name[]).map((name) => {
    const [[label, text], value] = [chips[name], filters[name]];
    const remove = (): void => set({ [name]: null } as Partial<Record<Name, null>>);
    return value && <FilterChip key={name} label={label} value={text ?? value} onRemove={remove} />;
  });
}
