import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { changeChannel, deleteChannel } from '@/lib/notify/manage-channels';
import { channel } from '@/lib/notify/replies';
import { channelChange } from '@/lib/notify/requests';
import { changedChannel } from '@/lib/openapi/channel-bodies';

export const PATCH = route(
  {
    summary: 'Change the given fields of a channel; null clears one',
    right: 'admin',
    id: serial,
    body: channelChange,
    wholeBody: changedChannel,
    reply: channel,
  },
  (call) => changeChannel(call, call.id, call.body),
);

export const DELETE = route(
  { summary: 'Remove a channel with its waiting messages and its log', right: 'admin', id: serial, reply: channel },
  ({ db, id }) => deleteChannel(db, id),
);
