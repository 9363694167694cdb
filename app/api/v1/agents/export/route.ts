import { route } from '@/lib/api/route';
import { exportAgents } from '@/lib/liveness/export-agents';
import { agentFilter } from '@/lib/liveness/list-agents';

export const GET = route({ right: 'read', query: agentFilter }, ({ db, env, query, caller, now }) =>
  exportAgents(db, env, query, caller, now),
);
