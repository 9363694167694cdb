import { createMute, listMutes, muteRequest } from '@/lib/alerting/mutes/mutes';
import { mute, muteList } from '@/lib/alerting/mutes/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'List active and scheduled mutes', right: 'read', reply: muteList },
  ({ db, env, now }) => listMutes(db, env, now),
);

export const POST = route(
  {
    summary: 'Mute an agent, a workspace, a label or the whole environment',
    right: 'respond',
    workload: 'paging',
    body: muteRequest,
    reply: mute,
    status: 201,
  },
  ({ db, env, body, caller, now }) => createMute(db, env, body, caller.name, now),
);
