import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { acknowledgeIncident } from '@/lib/incidents/respond';

export const POST = route(
  { summary: 'Acknowledge an incident', right: 'respond', id: serial, reply: incident },
  ({ db, env, id, caller, now }) => acknowledgeIncident(db, { env, id, by: caller.name, now }),
);
