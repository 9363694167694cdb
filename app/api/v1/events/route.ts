import { seesDiagnostics } from '@/lib/access/auth/diagnostics';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { eventList } from '@/lib/events/replies';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { ingestRoute } from '@/lib/web/receive';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List events as they were sent, newest first',
    right: 'read',
    workload: 'history',
    query: eventsQuery,
    reply: eventList,
  },
  ({ db, env, query, caller, now }) => listEvents(db, env, { ...query, publicOnly: !seesDiagnostics(caller) }, now),
);

export const POST = ingestRoute(eventsFormat);
