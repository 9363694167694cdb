import { route } from '@/lib/api/route';
import { createMute, listMutes, muteRequest } from '@/lib/mutes/mutes';
import { mute, muteList } from '@/lib/mutes/replies';

export const GET = route({ right: 'read', reply: muteList }, ({ db, env, now }) => listMutes(db, env, now));

export const POST = route(
  { right: 'respond', body: muteRequest, reply: mute, status: 201 },
  ({ db, env, body, caller, now }) => createMute(db, env, body, caller.name, now),
);
