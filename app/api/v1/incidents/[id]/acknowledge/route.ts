import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { acknowledgeIncident } from '@/lib/incidents/respond';

export const POST = route({ right: 'respond', reply: incident }, ({ db, env, params, caller, now }) =>
  acknowledgeIncident(db, { env, id: parseId(params), by: caller.name, now }),
);
