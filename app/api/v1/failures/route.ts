import { failuresQuery, listFailures } from '@/lib/analysis/failures/list-failures';
import { failureList } from '@/lib/analysis/failures/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List failure groups, largest first',
    right: 'read',
    workload: 'heavy',
    query: failuresQuery,
    reply: failureList,
  },
  ({ db, env, query, now }) => listFailures(db, env, query, now),
);
