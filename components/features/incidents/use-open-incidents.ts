import type { UseQueryResult } from '@tanstack/react-query';
import { useApi } from '@/components/data/use-api';
import type { Incident, IncidentList } from '@/lib/alerting/incidents/replies';

/** One read, shared by the navigation and the pages. */
export const useOpenIncidents = (): UseQueryResult<IncidentList> =>
  useApi<IncidentList>('/api/v1/incidents', { status: 'open', limit: 1000 });

const agentsHeld = ({ kind, size }: Incident): number => (kind === 'agents' ? size : 0);

/** Muted ones last. Otherwise the most agents first, then those that nobody has taken, then the newest. */
export const worstFirst = (incidents: Incident[]): Incident[] =>
  incidents.toSorted(
    (a, b) =>
      Number(a.muted) - Number(b.muted) ||
      agentsHeld(b) - agentsHeld(a) ||
      Number(!b.acknowledged) - Number(!a.acknowledged) ||
      b.id - a.id,
  );
