import { gateQuery, readGate } from '@/lib/analysis/releases/gate/read-gate';
import { releaseGate } from '@/lib/analysis/releases/gate/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Say whether a release is worse than its baseline; it may be asked repeatedly',
    right: 'read',
    workload: 'heavy',
    query: gateQuery,
    reply: releaseGate,
  },
  ({ db, env, query, now }) => readGate(db, env, query, now),
);
