import { route } from '@/lib/api/route';
import { agentNames } from '@/lib/liveness/read-agent';
import { retirement } from '@/lib/liveness/replies';
import { retireAgents } from '@/lib/liveness/retire-agents';

export const POST = route(
  { summary: 'Retire agents, until they are accepted again', right: 'respond', body: agentNames, reply: retirement },
  ({ db, env, body, now }) =>
    retireAgents(
      db,
      body.agents.map((name) => ({ ...name, env })),
      now,
    ),
);
