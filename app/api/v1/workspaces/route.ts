import { route } from '@/lib/api/route';
import { listWorkspaces, workspacesQuery } from '@/lib/workspaces/list-workspaces';
import { workspaceList } from '@/lib/workspaces/replies';

export const GET = route(
  {
    summary: 'List workspaces, worst first, with their reasons',
    right: 'read',
    query: workspacesQuery,
    reply: workspaceList,
  },
  ({ db, env, query, now }) => listWorkspaces(db, env, query, now),
);
