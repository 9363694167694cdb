import { readReview } from '@/lib/alerting/review/read-review';
import { reviewReply } from '@/lib/alerting/review/replies';
import { reviewQuery } from '@/lib/analysis/availability/read-review';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Review availability by group, owner or workspace, what spent the budget, and pages and response',
    right: 'read',
    workload: 'history',
    query: reviewQuery,
    reply: reviewReply,
  },
  ({ db, env, query, now }) => readReview(db, env, query, now),
);
