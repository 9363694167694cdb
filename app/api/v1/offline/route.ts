import { route } from '@/lib/api/route';
import { offlineSeries } from '@/lib/liveness/replies';
import { offlineQuery, readOffline } from '@/lib/recovery/read-offline';

export const GET = route(
  {
    summary: 'Count the agents that were offline, dropped and returned, by bucket',
    right: 'read',
    query: offlineQuery,
    reply: offlineSeries,
  },
  ({ db, env, query, now }) => readOffline(db, env, query, now),
);
