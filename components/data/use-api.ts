import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback } from 'react';
import { SECOND } from '@/lib/core/time';
import { useEnv, useHref } from './env';
import { type ApiError, read } from './request';
import type { Params } from './url';

export interface ApiOptions {
  /** How often to poll; false reads once, and again only after a 503. */
  everyMs?: number | false;
  enabled?: boolean;
  /** Keep polling in a hidden tab. */
  background?: boolean;
  /** Show the last reply while new parameters load. Turn it off where they name another thing. */
  keepPrevious?: boolean;
}

const RETRY_MS = 5 * SECOND;

/** A failed read marks the whole page as out of date, so even a seldom one is tried again soon. */
export const pollMs = (everyMs: number, error: Error | null): number => (error ? Math.min(everyMs, RETRY_MS) : everyMs);

/** Reads share one beat, so that a headline and the list below it change together. */
function untilNextBeat(answeredAt: number, everyMs: number): number {
  const wait = everyMs - (answeredAt % everyMs);
  return wait < everyMs / 5 ? wait + everyMs : wait;
}

/** A live read of `path` in the environment on show. The shell warns when a polled read fails. */
export function useApi<Reply>(
  path: string,
  params?: Params,
  { everyMs = 5 * SECOND, enabled = true, background = false, keepPrevious = true }: ApiOptions = {},
): UseQueryResult<Reply, ApiError> {
  const env = useEnv();
  const url = useHref()(path, params);
  return useQuery<Reply, ApiError>({
    queryKey: ['api', env, url],
    queryFn: ({ signal }) => read<Reply>(url, signal),
    enabled,
    refetchInterval: ({ state: { error, dataUpdatedAt, errorUpdatedAt } }) => {
      if (everyMs === false) return error?.status === 503 && RETRY_MS;
      return error?.status !== 400 && untilNextBeat(Math.max(dataUpdatedAt, errorUpdatedAt), pollMs(everyMs, error));
    },
    refetchIntervalInBackground: background,
    refetchOnWindowFocus: everyMs !== false,
    // A page opened again must not start from what was true minutes ago.
    gcTime: 10 * SECOND,
    meta: { live: everyMs !== false },
    placeholderData: (previous, query) => (keepPrevious && query?.queryKey[1] === env ? previous : undefined),
  });
}

/** Reads everything on the page again; call it after a write. */
export function useRefresh(): () => Promise<void> {
  const client = useQueryClient();
  return useCallback(() => client.invalidateQueries({ queryKey: ['api'] }), [client]);
}
