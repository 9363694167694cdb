import { createMute, listMutes } from '@/lib/alerting/mutes/mutes';
import { muteList, savedMute } from '@/lib/alerting/mutes/replies';
import { muteRequest } from '@/lib/alerting/mutes/requests';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'List active and scheduled mutes', right: 'read', reply: muteList },
  ({ db, env, now }) => listMutes(db, env, now),
);

export const POST = route(
  {
    summary: 'Mute what fits all the given fields, or the whole environment',
    right: 'respond',
    workload: 'paging',
    body: muteRequest,
    reply: savedMute,
    status: 201,
  },
  ({ db, env, body, caller, now }) => createMute(db, env, body, caller.name, now),
);
