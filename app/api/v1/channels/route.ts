import { route } from '@/lib/api/route';
import { createChannel } from '@/lib/notify/manage-channels';
import { listChannels } from '@/lib/notify/read-channels';
import { channelList, createdChannel } from '@/lib/notify/replies';
import { channelRequest } from '@/lib/notify/requests';

export const GET = route({ right: 'admin', reply: channelList }, ({ db }) => listChannels(db));

export const POST = route({ right: 'admin', body: channelRequest, reply: createdChannel, status: 201 }, (call) =>
  createChannel(call, call.body),
);
