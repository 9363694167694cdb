import { seesDiagnostics } from '@/lib/access/auth/diagnostics';
import { offlineSeries } from '@/lib/agents/liveness/replies';
import { offlineQuery, readOffline } from '@/lib/analysis/recovery/read-offline';
import { DAY } from '@/lib/core/time';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Count the agents that were offline, disconnected and reconnected in each time bucket',
    right: 'read',
    workload: 'heavy',
    // The charts of Fleet and of an incident, unless they reach far back.
    isLive: ({ from, incident }, now) => incident !== undefined || now - (from ?? now) < 2 * DAY,
    query: offlineQuery,
    reply: offlineSeries,
  },
  ({ db, env, query, caller, now }) => readOffline(db, env, { ...query, publicOnly: !seesDiagnostics(caller) }, now),
);
