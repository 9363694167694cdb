import { onlineSeries } from '@/lib/agents/groups/replies';
import { onlineQuery, readOnline } from '@/lib/analysis/recovery/read-online';
import { name } from '@/lib/core/api/queries';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Count a group’s online members over time',
    right: 'read',
    workload: 'heavy',
    id: name,
    query: onlineQuery,
    reply: onlineSeries,
  },
  ({ db, env, id, query, now }) => readOnline(db, env, id, query, now),
);
