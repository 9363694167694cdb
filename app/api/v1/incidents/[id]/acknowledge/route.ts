import { incident } from '@/lib/alerting/incidents/replies';
import { acknowledgeIncident } from '@/lib/alerting/incidents/respond';
import { serial } from '@/lib/core/api/queries';
import { incidentState } from '@/lib/web/audit-states';
import { route } from '@/lib/web/route';

export const POST = route(
  {
    summary: 'Acknowledge an incident',
    right: 'respond',
    workload: 'paging',
    id: serial,
    reply: incident,
    state: incidentState,
  },
  ({ db, env, id, caller, now }) => acknowledgeIncident(db, { env, id, by: caller.name, now }),
);
