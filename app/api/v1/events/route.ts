import { route } from '@/lib/api/route';
import { seesDiagnostics } from '@/lib/auth/diagnostics';
import { eventsQuery, listEvents } from '@/lib/events/list-events';
import { eventList } from '@/lib/events/replies';
import { eventsDoor } from '@/lib/ingest/events-door';
import { doorRoute } from '@/lib/ingest/receive';

export const GET = route(
  { summary: 'List events as they were sent, newest first', right: 'read', query: eventsQuery, reply: eventList },
  ({ db, env, query, caller, now }) => listEvents(db, env, { ...query, publicOnly: !seesDiagnostics(caller) }, now),
);

export const POST = doorRoute(eventsDoor);
