import { exportAgents, exportQuery } from '@/lib/agents/liveness/export-agents';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Download every matching agent as CSV',
    right: 'read',
    workload: 'heavy',
    query: exportQuery,
    exports: ['text/csv'],
  },
  ({ db, env, query, caller, now }) => exportAgents(db, env, query, caller, now),
);
