import { listOutages, outagesQuery } from '@/lib/agents/liveness/list-outages';
import { outageList } from '@/lib/agents/liveness/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List the outages that began in the range, newest first',
    right: 'read',
    workload: 'history',
    isLive: ({ agent_id }) => agent_id !== undefined,
    query: outagesQuery,
    reply: outageList,
  },
  ({ db, env, query, now }) => listOutages(db, env, query, now),
);
