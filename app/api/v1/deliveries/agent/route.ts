import { route } from '@/lib/api/route';
import { readAgentNotice } from '@/lib/notify/read-agent-notice';
import { agentNotice } from '@/lib/notify/replies';
import { agentNoticeQuery } from '@/lib/notify/requests';

export const GET = route(
  {
    summary: 'Tell who was notified of an agent, or why nobody was',
    right: 'read',
    query: agentNoticeQuery,
    reply: agentNotice,
  },
  ({ db, env, query, now }) => readAgentNotice(db, env, query, now),
);
