import { route } from '@/lib/api/route';
import { agentName, readAgent } from '@/lib/liveness/read-agent';
import { agentDetail } from '@/lib/liveness/replies';

export const GET = route(
  {
    summary: 'Show one agent with its evidence, instances and advice',
    right: 'read',
    query: agentName,
    reply: agentDetail,
  },
  ({ db, env, query, now }) => readAgent(db, { ...query, env }, now),
);
