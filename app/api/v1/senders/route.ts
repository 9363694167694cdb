import { route } from '@/lib/api/route';
import { listSenders, sendersQuery } from '@/lib/senders/list-senders';
import { senderList } from '@/lib/senders/replies';

export const GET = route({ right: 'read', query: sendersQuery, reply: senderList }, ({ db, env, query, now }) =>
  listSenders(db, env, query, now),
);
