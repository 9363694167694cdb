import { route } from '@/lib/api/route';
import { failureQuery, readFailure } from '@/lib/failures/read-failure';
import { failureDetail } from '@/lib/failures/replies';

export const GET = route(
  {
    summary: 'Show one failure group with its breakdowns and samples',
    right: 'read',
    query: failureQuery,
    reply: failureDetail,
  },
  ({ db, env, query, now }) => readFailure(db, env, query, now),
);
