import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { readIncident } from '@/lib/incidents/read-incident';
import { incidentDetail } from '@/lib/incidents/replies';

export const GET = route({ right: 'read', reply: incidentDetail }, ({ db, env, params, now }) =>
  readIncident(db, env, parseId(params), now),
);
