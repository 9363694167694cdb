import { readReview, reviewQuery } from '@/lib/analysis/availability/read-review';
import { review } from '@/lib/analysis/availability/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Review availability by group, owner or workspace, and rank what spent the budget',
    right: 'read',
    workload: 'history',
    query: reviewQuery,
    reply: review,
  },
  ({ db, env, query, now }) => readReview(db, env, query, now),
);
