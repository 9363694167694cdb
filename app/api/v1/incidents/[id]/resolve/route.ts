import { incident } from '@/lib/alerting/incidents/replies';
import { closeIncident } from '@/lib/alerting/rules/close-incident';
import { serial } from '@/lib/core/api/queries';
import { incidentState } from '@/lib/web/audit-states';
import { route } from '@/lib/web/route';

export const POST = route(
  {
    summary: 'Resolve an incident (agent incidents only resolve automatically)',
    right: 'respond',
    workload: 'paging',
    id: serial,
    reply: incident,
    state: incidentState,
  },
  ({ db, env, id, caller, now }) => closeIncident(db, env, id, caller.name, now),
);
