import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { useChannelHealth } from './use-channel-health';

/** Whether all of an open incident, or some of it, reaches no channel. */
export function useUncovered({ id, status }: Incident): 'all' | 'part' | undefined {
  const found = useChannelHealth()?.uncovered.find(({ incident_id }) => incident_id === id);
  if (!found || status !== 'open') return undefined;
  return found.partly ? 'part' : 'all';
}

const WORDS = { all: 'No channel covers it', part: 'No channel covers part of it' };

export function UncoveredBadge({ incident }: { incident: Incident }): ReactNode {
  const uncovered = useUncovered(incident);
  if (!uncovered) return null;
  return (
    <Badge tone="warn">
      <BellOff aria-hidden /> {WORDS[uncovered]}
    </Badge>
  );
}
