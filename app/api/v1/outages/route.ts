import { route } from '@/lib/api/route';
import { listOutages, outagesQuery } from '@/lib/liveness/list-outages';
import { outageList } from '@/lib/liveness/replies';

export const GET = route(
  {
    summary: 'List the outages that began in the range, newest first',
    right: 'read',
    query: outagesQuery,
    reply: outageList,
  },
  ({ db, env, query, now }) => listOutages(db, env, query, now),
);
