import { route } from '@/lib/api/route';
import { findOperations, operationsQuery } from '@/lib/operations/find-operations';
import { operationList } from '@/lib/operations/replies';

export const GET = route({ right: 'read', query: operationsQuery, reply: operationList }, ({ db, env, query }) =>
  findOperations(db, env, query),
);
