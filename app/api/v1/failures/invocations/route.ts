import { failedInvocationsQuery, listFailedInvocations } from '@/lib/analysis/failures/list-failed-invocations';
import { failedInvocationList } from '@/lib/analysis/failures/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Count failed Worker invocations by script, release and outcome',
    right: 'read',
    workload: 'heavy',
    query: failedInvocationsQuery,
    reply: failedInvocationList,
  },
  ({ db, env, query, now }) => listFailedInvocations(db, env, query, now),
);
