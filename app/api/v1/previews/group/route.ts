import { previewGroup, previewQuery } from '@/lib/agents/groups/preview';
import { groupPreview } from '@/lib/agents/groups/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Show which agents a group would match',
    right: 'admin',
    workload: 'heavy',
    inEnvironment: true,
    query: previewQuery,
    reply: groupPreview,
  },
  ({ db, env, query, now }) => previewGroup(db, env, query, now),
);
