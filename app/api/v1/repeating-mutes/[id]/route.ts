import { deleteRepeatingMute, saveRepeatingMute } from '@/lib/alerting/mutes/repeating-mutes';
import { repeatingMute, savedRepeatingMute } from '@/lib/alerting/mutes/replies';
import { repeatingMuteRequest } from '@/lib/alerting/mutes/requests';
import { name } from '@/lib/core/api/queries';
import { repeatingMuteState } from '@/lib/web/audit-states';
import { route } from '@/lib/web/route';

export const PUT = route(
  {
    summary: 'Create the repeating mute with this name, or replace it whole',
    right: 'respond',
    workload: 'paging',
    id: name,
    body: repeatingMuteRequest,
    reply: savedRepeatingMute,
    state: repeatingMuteState,
  },
  ({ db, env, id, body, caller, now }) => saveRepeatingMute(db, env, id, body, caller.name, now),
);

export const DELETE = route(
  { summary: 'Remove the repeating mute with this name', right: 'respond', id: name, reply: repeatingMute },
  ({ db, env, id, now }) => deleteRepeatingMute(db, env, id, now),
);
