import { curveQuery, readCurve } from '@/lib/analysis/recovery/read-curve';
import { recoveryCurve } from '@/lib/analysis/recovery/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Show the share of outages that were over after each length of time',
    right: 'read',
    workload: 'history',
    query: curveQuery,
    reply: recoveryCurve,
  },
  ({ db, env, query, now }) => readCurve(db, env, query, now),
);
