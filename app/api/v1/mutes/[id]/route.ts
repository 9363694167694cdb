import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { endMute } from '@/lib/mutes/mutes';
import { mute } from '@/lib/mutes/replies';

export const DELETE = route({ right: 'respond', reply: mute }, ({ db, env, params, now }) =>
  endMute(db, env, parseId(params), now),
);
