import { availabilityQuery, readAvailability } from '@/lib/analysis/availability/read-availability';
import { availability } from '@/lib/analysis/availability/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Show expected time, down time and the budget left, for the range and each time bucket',
    right: 'read',
    workload: 'history',
    query: availabilityQuery,
    reply: availability,
  },
  ({ db, env, query, now }) => readAvailability(db, env, query, now),
);
