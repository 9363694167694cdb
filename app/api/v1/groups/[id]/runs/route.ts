import { listRuns, runsQuery } from '@/lib/agents/groups/list-runs';
import { runList } from '@/lib/agents/groups/replies';
import { name } from '@/lib/core/api/queries';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List the runs of a group’s members, newest first',
    right: 'read',
    workload: 'heavy',
    id: name,
    query: runsQuery,
    reply: runList,
  },
  ({ db, env, id, query, now }) => listRuns(db, env, id, query, now),
);
