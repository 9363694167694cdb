import { findOperations, operationsQuery } from '@/lib/analysis/operations/find-operations';
import { operationList } from '@/lib/analysis/operations/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Find operations with their advice: by id, by ref with workspace_id, or all that are unsettled',
    right: 'read',
    workload: 'heavy',
    isLive: ({ id, ref }) => (id ?? ref) !== undefined,
    query: operationsQuery,
    reply: operationList,
  },
  ({ db, env, query }) => findOperations(db, env, query),
);
