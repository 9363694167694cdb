import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/components/data/format';
import { TONE_TEXT, type Tone } from '@/components/ui/badge';

export interface Look {
  name: string;
  tone: Tone;
  Icon: LucideIcon;
}

interface CountFilterProps<Key extends string> {
  label: string;
  looks: Record<Key, Look>;
  counts: Record<Key, number> | undefined;
  /** Keys joined by commas, as in the URL. */
  value: string | null;
  onChange: (value: Key | null) => void;
}

/** A row of counts, each of which narrows the page to what it counts. */
export function CountFilter<Key extends string>({
  label,
  looks,
  counts,
  value,
  onChange,
}: CountFilterProps<Key>): ReactNode {
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-wrap gap-1.5 md:gap-2">
      {(Object.entries(looks) as [Key, Look][]).map(([key, { name, tone, Icon }]) => {
        const count = counts?.[key];
        const colour = count ? TONE_TEXT[tone] : 'text-muted';
        return (
          <button
            key={key}
            type="button"
            aria-pressed={value?.split(',').includes(key) ?? false}
            onClick={() => onChange(value === key ? null : key)}
            className="flex grow basis-2/5 items-center justify-between gap-x-2 rounded-lg border bg-surface px-3 py-2 shadow-xs hover:border-line-strong aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent md:basis-0 md:flex-col md:items-start md:gap-y-1 md:py-2.5"
          >
            <span className="flex items-center gap-1.5 whitespace-nowrap font-medium text-muted text-xs">
              <Icon aria-hidden className={clsx('size-3.5 shrink-0', colour)} />
              {name}
            </span>{' '}
            <span
              className={clsx(
                'font-semibold tabular-nums tracking-tight md:text-2xl',
                (!count || tone !== 'ok') && colour,
              )}
            >
              {count === undefined ? '–' : formatCount(count)}
            </span>
          </button>
        );
      })}
    </fieldset>
  );
}
