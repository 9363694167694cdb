import type { UseQueryResult } from '@tanstack/react-query';
import { useApi } from '@/components/data/use-api';
import { useFleetStatus } from '@/components/shared/status/fleet-status';
import type { Facets } from '@/lib/analysis/search/replies';
import { MINUTE } from '@/lib/core/time';

/** The values that filters offer. Finding them takes a pass over the fleet, so it waits for the status, and is seldom repeated. */
export function useFacets(): UseQueryResult<Facets> {
  const { fleet, error } = useFleetStatus();
  return useApi<Facets>('/api/v1/facets', undefined, { everyMs: MINUTE, enabled: Boolean(fleet ?? error) });
}
