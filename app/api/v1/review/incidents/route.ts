import { reviewedIncidents } from '@/lib/alerting/review/replies';
import { listReviewed, reviewedQuery } from '@/lib/alerting/review/response';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List the incidents behind a review’s pages and response times, newest first',
    right: 'read',
    workload: 'history',
    query: reviewedQuery,
    reply: reviewedIncidents,
  },
  ({ db, env, query, now }) => listReviewed(db, env, query, now),
);
