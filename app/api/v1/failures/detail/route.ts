import { failureQuery, readFailure } from '@/lib/analysis/failures/read-failure';
import { failureDetail } from '@/lib/analysis/failures/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Show one failure group with its breakdowns and samples',
    right: 'read',
    workload: 'heavy',
    query: failureQuery,
    reply: failureDetail,
  },
  ({ db, env, query, now }) => readFailure(db, env, query, now),
);
