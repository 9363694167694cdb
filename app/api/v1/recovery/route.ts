import { readRecovery, recoveryQuery } from '@/lib/analysis/recovery/read-recovery';
import { recovery } from '@/lib/analysis/recovery/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Show recovery rates for the range, the previous period and each time bucket',
    right: 'read',
    workload: 'history',
    query: recoveryQuery,
    reply: recovery,
  },
  ({ db, env, query, now }) => readRecovery(db, env, query, now),
);
