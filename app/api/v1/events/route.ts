import { route } from '@/lib/api/route';
import { eventsQuery, listEvents } from '@/lib/events/list-events';
import { eventList } from '@/lib/events/replies';
import { eventsDoor } from '@/lib/ingest/events-door';
import { doorRoute } from '@/lib/ingest/receive';

export const GET = route({ right: 'read', query: eventsQuery, reply: eventList }, ({ db, env, query, now }) =>
  listEvents(db, env, query, now),
);

export const POST = doorRoute(eventsDoor);
