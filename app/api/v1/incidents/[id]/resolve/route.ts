import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { closeIncident } from '@/lib/trouble/close-incident';

export const POST = route({ right: 'respond', reply: incident }, ({ db, env, params, caller, now }) =>
  closeIncident(db, env, parseId(params), caller.name, now),
);
