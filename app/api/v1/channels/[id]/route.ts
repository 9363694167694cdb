import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { changeChannel, deleteChannel } from '@/lib/notify/manage-channels';
import { channel } from '@/lib/notify/replies';
import { channelChange } from '@/lib/notify/requests';

export const PATCH = route({ right: 'admin', body: channelChange, reply: channel }, (call) =>
  changeChannel(call, parseId(call.params), call.body),
);

export const DELETE = route({ right: 'admin', reply: channel }, ({ db, params }) => deleteChannel(db, parseId(params)));
