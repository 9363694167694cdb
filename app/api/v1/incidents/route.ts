import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { incidentList } from '@/lib/alerting/incidents/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List incidents, newest first; there is no default time range',
    right: 'read',
    query: incidentsQuery,
    reply: incidentList,
  },
  ({ db, env, query }) => listIncidents(db, env, query),
);
