import { downtimeQuery, listDowntime } from '@/lib/analysis/availability/list-downtime';
import { downtimeList } from '@/lib/analysis/availability/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List the outages and the stalled or missing time behind a figure of down time, newest first',
    right: 'read',
    workload: 'history',
    query: downtimeQuery,
    reply: downtimeList,
  },
  ({ db, env, query, now }) => listDowntime(db, env, query, now),
);
