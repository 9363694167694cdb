import { route } from '@/lib/api/route';
import { findOperations, operationsQuery } from '@/lib/operations/find-operations';
import { operationList } from '@/lib/operations/replies';

export const GET = route(
  {
    summary: 'Find operations with their advice: by id, by ref with workspace_id, or the unsettled',
    right: 'read',
    query: operationsQuery,
    reply: operationList,
  },
  ({ db, env, query }) => findOperations(db, env, query),
);
