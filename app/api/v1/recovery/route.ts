import { route } from '@/lib/api/route';
import { readRecovery, recoveryQuery } from '@/lib/recovery/read-recovery';
import { recovery } from '@/lib/recovery/replies';

export const GET = route(
  {
    summary: 'Give recovery rates for the range, the period before and each bucket',
    right: 'read',
    query: recoveryQuery,
    reply: recovery,
  },
  ({ db, env, query, now }) => readRecovery(db, env, query, now),
);
