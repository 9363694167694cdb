import { listWorkspaces, workspacesQuery } from '@/lib/analysis/workspaces/list-workspaces';
import { workspaceList } from '@/lib/analysis/workspaces/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List workspaces, worst first, with their reasons',
    right: 'read',
    workload: 'heavy',
    query: workspacesQuery,
    reply: workspaceList,
  },
  ({ db, env, query, now }) => listWorkspaces(db, env, query, now),
);
