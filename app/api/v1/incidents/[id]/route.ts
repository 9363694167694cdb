import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { readIncident } from '@/lib/incidents/read-incident';
import { incidentDetail } from '@/lib/incidents/replies';

export const GET = route(
  { summary: 'Show one incident with its reasons, evidence and log', right: 'read', id: serial, reply: incidentDetail },
  ({ db, env, id, now }) => readIncident(db, env, id, now),
);
