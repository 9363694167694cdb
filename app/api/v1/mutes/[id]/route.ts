import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { endMute } from '@/lib/mutes/mutes';
import { mute } from '@/lib/mutes/replies';

export const DELETE = route(
  { summary: 'End a mute', right: 'respond', id: serial, reply: mute },
  ({ db, env, id, now }) => endMute(db, env, id, now),
);
