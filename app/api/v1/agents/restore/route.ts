import { route } from '@/lib/api/route';
import { agentNames } from '@/lib/liveness/read-agent';
import { retirement } from '@/lib/liveness/replies';
import { restoreAgents } from '@/lib/liveness/retire-agents';

export const POST = route(
  { summary: 'Undo the retirement of agents', right: 'respond', body: agentNames, reply: retirement },
  ({ db, env, body, now }) =>
    restoreAgents(
      db,
      body.agents.map((name) => ({ ...name, env })),
      now,
    ),
);
