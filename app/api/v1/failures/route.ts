import { route } from '@/lib/api/route';
import { failuresQuery, listFailures } from '@/lib/failures/list-failures';
import { failureList } from '@/lib/failures/replies';

export const GET = route(
  { summary: 'List failure groups, largest first', right: 'read', query: failuresQuery, reply: failureList },
  ({ db, env, query, now }) => listFailures(db, env, query, now),
);
