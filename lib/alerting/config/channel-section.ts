import { isDeepStrictEqual } from 'node:util';
import { isNull } from 'drizzle-orm';
import type { z } from 'zod';
import { channels } from '@/db/schema/notifications';
import type { State } from '@/lib/access/audit/changed-fields';
import { findChannel, kindOf } from '@/lib/alerting/notifications/channel-rows';
import { decryptChannel } from '@/lib/alerting/notifications/channel-secrets';
import { deleteChannel } from '@/lib/alerting/notifications/delete-channel';
import { changeChannel, createChannel, GROUP_WAIT_S } from '@/lib/alerting/notifications/manage-channels';
import { listChannels } from '@/lib/alerting/notifications/read-channels';
import type { Channel } from '@/lib/alerting/notifications/replies';
import { channelChange, channelRequest } from '@/lib/alerting/notifications/requests';
import { check } from '@/lib/core/api/parse';
import { invalidField } from '@/lib/core/api/problem';
import { VARIABLE } from './requests';
import { type ConfigCall, type Section, withoutDefaults, withoutNulls } from './section';

const SHARED = Object.keys(channelChange.shape).filter((field) => field !== 'name');
/** In place of a secret that this server cannot decrypt. */
const LOST = 'lost';

type Named = Pick<Channel, 'id' | 'name'>;

/** Channels may share a name. Those are told apart by their id. */
const withId = ({ id, name }: Named): string => `${name} #${id}`;
const keyOf = (one: Named, all: Named[]): string =>
  all.some(({ id, name }) => name === one.name && id !== one.id) ? withId(one) : one.name;

const secretsOf = (item: State): readonly string[] => kindOf(String(item.kind)).secretFields;

export function channelSection(call: ConfigCall): Section {
  const { db, settings } = call;
  /** Fixed at the first read, so that removing one of two namesakes does not rename the other. */
  let first: Named[] | undefined;
  const newWebhooks: string[] = [];
  const listNamed = async (): Promise<Named[]> =>
    (first ??= await db
      .select({ id: channels.id, name: channels.name })
      .from(channels)
      .where(isNull(channels.deletedAt)));
  const find = async (key: string): Promise<Named | undefined> =>
    (await listNamed()).find((one, _, all) => keyOf(one, all) === key);
  const list = async (): Promise<[string, Channel][]> => {
    const all = await listNamed();
    return (await listChannels(db, settings)).channels.map((channel) => [keyOf(channel, all), channel]);
  };

  return {
    path: ['channels'],
    describe: (name) => `channel "${name}"`,
    secretsOf,
    async read() {
      const items = new Map<string, State>();
      for (const [key, channel] of await list()) {
        const { config, lost } = decryptChannel(settings, await findChannel(db, channel.id));
        const shared = Object.entries(channel).filter(([field]) => SHARED.includes(field));
        const unreadable = lost.map((field) => [field, LOST]);
        items.set(
          key,
          withoutNulls({ kind: channel.kind, ...config, ...Object.fromEntries([...unreadable, ...shared]) }),
        );
      }
      return items;
    },
    async identify(name) {
      const all = await listNamed();
      const [one, other] = all.filter((channel) => [channel.name, withId(channel)].includes(name.trim()));
      if (one && other)
        throw invalidField(
          '',
          `Several channels have this name. Say which, as in "${withId(one)}", or rename them in Settings.`,
        );
      return one ? keyOf(one, all) : name.trim();
    },
    async save(key, item, stored) {
      if ('name' in item) throw invalidField('name', 'Leave this out: the name is the key above these fields.');
      const kept = Object.keys(item).filter((field) => VARIABLE.test(String(item[field])));
      for (const field of kept) {
        if (stored?.[field] === undefined)
          throw invalidField(field, `Set the environment variable ${VARIABLE.exec(String(item[field]))?.[1]}.`);
      }
      const wanted = { group_wait_s: GROUP_WAIT_S, ...item };
      const channel = await find(key);
      if (!channel || !stored) {
        if (item.kind === 'webhook') newWebhooks.push(key);
        return createChannel(call, check(channelRequest, { ...wanted, name: key }));
      }
      const whole = { ...wanted, ...Object.fromEntries(kept.map((field) => [field, stored[field]])) };
      if (isDeepStrictEqual(this.shorten(whole), this.shorten(stored))) return;
      // A change keeps what it does not mention, and null clears.
      const cleared = Object.fromEntries(Object.keys(stored).map((field) => [field, null]));
      const fields = Object.entries({ ...cleared, ...wanted }).filter(([field]) => !kept.includes(field));
      return changeChannel(call, channel.id, Object.fromEntries(fields));
    },
    async remove(key) {
      const channel = await find(key);
      return channel && deleteChannel(call, channel.id);
    },
    async warnings() {
      const unsigned = 'To verify its signatures, renew its signing secret in Settings, which shows it once.';
      return [
        ...(await list()).flatMap(([key, { warnings }]) => warnings.map((text): [string, string] => [key, text])),
        ...newWebhooks.map((key): [string, string] => [key, unsigned]),
      ];
    },
    shorten({ group_wait_s, ...item }) {
      const { shape } = kindOf(String(item.kind)).config as unknown as z.ZodObject<Record<string, z.ZodType>>;
      return withoutDefaults(shape, { ...item, group_wait_s: group_wait_s === GROUP_WAIT_S ? null : group_wait_s });
    },
  };
}
