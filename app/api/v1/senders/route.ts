import { route } from '@/lib/api/route';
import { listSenders, sendersQuery } from '@/lib/senders/list-senders';
import { senderList } from '@/lib/senders/replies';

export const GET = route(
  {
    summary: 'List senders, trouble first, with their volume, lag and rejections',
    right: 'read',
    query: sendersQuery,
    reply: senderList,
  },
  ({ db, env, query, now }) => listSenders(db, env, query, now),
);
