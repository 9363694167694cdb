import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { closeIncident } from '@/lib/trouble/close-incident';

export const POST = route(
  { summary: 'Resolve an incident, unless it is one of agents', right: 'respond', id: serial, reply: incident },
  ({ db, env, id, caller, now }) => closeIncident(db, env, id, caller.name, now),
);
