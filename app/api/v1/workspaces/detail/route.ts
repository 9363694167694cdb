import { route } from '@/lib/api/route';
import { readWorkspace, workspaceQuery } from '@/lib/workspaces/read-workspace';
import { workspaceDetail } from '@/lib/workspaces/replies';

export const GET = route(
  {
    summary: "Show a workspace's operations, durations, documents and top failures",
    right: 'read',
    query: workspaceQuery,
    reply: workspaceDetail,
  },
  ({ db, env, query, now }) => readWorkspace(db, env, query, now),
);
