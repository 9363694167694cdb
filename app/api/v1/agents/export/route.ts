import { route } from '@/lib/api/route';
import { exportAgents } from '@/lib/liveness/export-agents';
import { agentFilter } from '@/lib/liveness/list-agents';

export const GET = route(
  { summary: 'Download every matching agent as CSV', right: 'read', query: agentFilter, exports: ['text/csv'] },
  ({ db, env, query, caller, now }) => exportAgents(db, env, query, caller, now),
);
