import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCount } from '@/components/data/format';
import { TONE_TEXT } from '@/components/ui/badge';
import { STATE_LOOKS } from '@/components/ui/state-badge';
import { STATE_NAMES, STATES, type State } from '@/lib/liveness/vocabulary';

interface StateCountsProps {
  counts: Record<State, number> | undefined;
  /** States joined by commas, as in the URL. */
  value: string;
  onChange: (value: string) => void;
}

export function StateCounts({ counts, value, onChange }: StateCountsProps): ReactNode {
  const chosen = value.split(',');
  const toggle = (state: State): void =>
    onChange(STATES.filter((other) => chosen.includes(other) !== (other === state)).join(','));
  return (
    <fieldset
      aria-label="Filter by state"
      className="flex min-w-0 flex-wrap gap-1.5 md:grid md:grid-cols-4 md:gap-2 lg:grid-cols-[repeat(7,1fr)]"
    >
      {STATES.map((state) => {
        const { tone, Icon } = STATE_LOOKS[state];
        const count = counts?.[state];
        const colour = count ? TONE_TEXT[tone] : 'text-muted';
        return (
          <button
            key={state}
            type="button"
            aria-pressed={chosen.includes(state)}
            onClick={() => toggle(state)}
            className="flex grow items-center justify-between gap-x-2 rounded-lg border bg-surface px-2.5 py-2 shadow-xs hover:border-line-strong aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent md:flex-col md:items-start md:gap-y-1 md:py-2.5 lg:px-3"
          >
            <span className="flex items-center gap-1.5 whitespace-nowrap font-medium text-muted text-xs">
              <Icon aria-hidden className={clsx('size-3.5 shrink-0', colour)} />
              {STATE_NAMES[state]}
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
