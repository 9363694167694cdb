import { paging } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { agentName } from '@/lib/liveness/read-agent';
import { readTimeline } from '@/lib/liveness/read-timeline';
import { timeline } from '@/lib/liveness/replies';

export const GET = route(
  {
    summary: "List an agent's signals, newest first, with repeats collapsed",
    right: 'read',
    query: agentName.extend({ cursor: paging.cursor }),
    reply: timeline,
  },
  ({ db, env, query: { cursor, ...name }, now }) => readTimeline(db, { ...name, env }, cursor, now),
);
