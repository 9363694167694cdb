import { readRouting } from '@/lib/alerting/notifications/read-routing';
import { routing } from '@/lib/alerting/notifications/replies';
import { agentNoticeQuery } from '@/lib/alerting/notifications/requests';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'Show who would be paged for an agent', right: 'read', query: agentNoticeQuery, reply: routing },
  ({ db, settings, env, query, now }) => readRouting(db, settings, env, query, now),
);
