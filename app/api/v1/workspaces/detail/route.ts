import { readWorkspace, workspaceQuery } from '@/lib/analysis/workspaces/read-workspace';
import { workspaceDetail } from '@/lib/analysis/workspaces/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: "Show a workspace's operations, durations, documents and top failures",
    right: 'read',
    workload: 'heavy',
    query: workspaceQuery,
    reply: workspaceDetail,
  },
  ({ db, env, query, now }) => readWorkspace(db, env, query, now),
);
