import type { ReactNode } from 'react';
import { CountTile } from '@/components/ui/count-tile';
import { STATE_LOOKS } from '@/components/ui/state-badge';
import { STATE_TRAITS, STATES, type State } from '@/lib/agents/liveness/states';

/** Many fleets never meet these, so they take room only while an agent is in them. */
const RARE: State[] = ['failed', 'missing', 'stalled', 'away', 'retired'];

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
      aria-label="Filter by state" // One row on a phone, worst first, which leaves the first screen to the agents. The fade says that it scrolls.
      className="-m-1 flex min-w-0 gap-1.5 overflow-x-auto p-1 [scrollbar-width:none] *:shrink-0 max-md:mask-r-from-85% max-md:pr-12 md:flex-wrap"
    >
      {STATES.filter((state) => !RARE.includes(state) || counts?.[state] || chosen.includes(state)).map((state) => (
        <CountTile
          key={state}
          compact
          className="md:max-w-56"
          {...STATE_LOOKS[state]}
          name={STATE_TRAITS[state].name}
          count={counts?.[state]}
          pressed={chosen.includes(state)}
          onClick={() => toggle(state)}
        />
      ))}
    </fieldset>
  );
}
