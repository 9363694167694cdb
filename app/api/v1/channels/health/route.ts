import { route } from '@/lib/api/route';
import { readChannelHealth } from '@/lib/notify/read-channels';
import { channelHealth } from '@/lib/notify/replies';

export const GET = route({ right: 'read', reply: channelHealth }, ({ db, env }) => readChannelHealth(db, env));
