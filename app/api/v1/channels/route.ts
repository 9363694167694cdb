import { route } from '@/lib/api/route';
import { createChannel } from '@/lib/notify/manage-channels';
import { listChannels } from '@/lib/notify/read-channels';
import { channelList, createdChannel } from '@/lib/notify/replies';
import { channelRequest } from '@/lib/notify/requests';
import { newChannel } from '@/lib/openapi/channel-bodies';

export const GET = route({ summary: 'List the channels', right: 'admin', reply: channelList }, ({ db }) =>
  listChannels(db),
);

export const POST = route(
  {
    summary: 'Add a channel; its signing secret is shown only here',
    right: 'admin',
    body: channelRequest,
    wholeBody: newChannel,
    reply: createdChannel,
    status: 201,
  },
  (call) => createChannel(call, call.body),
);
