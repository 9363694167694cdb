import { route } from '@/lib/api/route';
import { readChannelHealth } from '@/lib/notify/read-channels';
import { channelHealth } from '@/lib/notify/replies';

export const GET = route(
  {
    summary: 'Tell whether any channel covers the environment, and which are failing',
    right: 'read',
    reply: channelHealth,
  },
  ({ db, env }) => readChannelHealth(db, env),
);
