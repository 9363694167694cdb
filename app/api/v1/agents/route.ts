import { route } from '@/lib/api/route';
import { agentsQuery, listAgents } from '@/lib/liveness/list-agents';
import { agentList } from '@/lib/liveness/replies';

export const GET = route(
  {
    summary: 'List agents, worst first, with a count of each state',
    right: 'read',
    query: agentsQuery,
    reply: agentList,
  },
  ({ db, env, query, now }) => listAgents(db, env, query, now),
);
