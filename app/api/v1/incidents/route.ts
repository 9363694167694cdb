import { route } from '@/lib/api/route';
import { incidentsQuery, listIncidents } from '@/lib/incidents/list-incidents';
import { incidentList } from '@/lib/incidents/replies';

export const GET = route(
  {
    summary: 'List incidents, newest first; here the range has no default',
    right: 'read',
    query: incidentsQuery,
    reply: incidentList,
  },
  ({ db, env, query, now }) => listIncidents(db, env, query, now),
);
