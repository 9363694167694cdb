import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import type { EncryptionKeys } from '@/lib/core/encryption';
import { iso, isoOrNull } from '@/lib/core/time';
import { kindOf, limitsOf, noChannel, takesEnvironment } from './channel-rows';
import { decryptChannel, UNREADABLE } from './channel-secrets';
import { findUncovered } from './find-uncovered';
import { readScopes } from './read-scopes';
import type { Channel, ChannelHealth, ChannelList } from './replies';
import { matchScope } from './scope';

/**
 * Joins `channels c` to its trouble, as `fault`. Any later success makes up for a lost message, but for a lost page
 * only a test does: nobody heard of that incident, and a person should see that.
 */
const FAULT = sql`left join lateral (
  select min(failed_at) over () as since, error from deliveries
  where channel = c.id and status <> 'delivered' and error is not null and (status = 'pending'
    or finished_at > coalesce(case when reason in ('opened', 'new_cause', 'doubled', 'unmuted') then c.tested_at else c.delivered_at end, 0))
  order by id desc limit 1
) fault on true`;

const channelRow = z.object({
  id: z.number(),
  kind: z.string(),
  name: z.string(),
  config: z.string(),
  secret: z.string(),
  key_changed_at: z.number(),
  environment: z.string().nullable(),
  workspaces: z.string().nullable(),
  owners: z.string().nullable(),
  kinds: z.string().nullable(),
  digest: z.string().nullable(),
  group_wait_s: z.number(),
  escalate_after_s: z.number().nullable(),
  created_at: z.number(),
  delivered_at: z.number().nullable(),
  changed_at: z.number(),
  disabled_at: z.number().nullable(),
  is_firing: z.boolean(),
  resend_failed_at: z.number().nullable(),
  resend_error: z.string().nullable(),
  since: z.number().nullable(),
  error: z.string().nullable(),
  pending: z.number(),
});

const DISABLED =
  'Disabled, because its receiver answered HTTP 410. Notifications wait until a test passes or you change the URL.';

function faultOf(row: z.infer<typeof channelRow>, isReadable: boolean): [number | null, string | null] {
  if (!isReadable) return [row.key_changed_at, UNREADABLE];
  if (row.disabled_at !== null) return [row.disabled_at, DISABLED];
  if (row.error === null && row.resend_error !== null && row.is_firing) {
    return [row.resend_failed_at, `Open alerts could not be sent again, so they will end early: ${row.resend_error}`];
  }
  return [row.since, row.error];
}

type StoredChannel = Omit<Channel, 'matching_agents' | 'warnings'>;

async function readChannels(db: Db, keys: EncryptionKeys, matching: SQL): Promise<StoredChannel[]> {
  const found = await rows(
    db,
    channelRow,
    sql`select c.*, fault.*, (select count(*) from deliveries where channel = c.id and status = 'pending') as pending,
          greatest(c.created_at, (select changed_at from key_check)) as key_changed_at,
          exists (select from firing_alerts where channel = c.id) as is_firing
        from channels c ${FAULT} where c.deleted_at is null and ${matching} order by c.id`,
  );
  return found.map((row) => {
    const { id, name, group_wait_s, escalate_after_s, pending } = row;
    const kind = kindOf(row.kind);
    const { config, lost, isReadable } = decryptChannel(keys, row);
    const destination = lost.includes('url') ? 'a URL that must be entered again' : kind.describe(config);
    const [since, detail] = faultOf(row, isReadable);
    return {
      id,
      name,
      kind: row.kind,
      destination,
      ...limitsOf(row),
      group_wait_s,
      escalate_after_s,
      pending,
      config: Object.fromEntries(Object.entries(config).filter(([field]) => !kind.secretFields.includes(field))),
      unreadable: !isReadable,
      created_at: iso(row.created_at),
      last_delivered_at: (row.delivered_at ?? 0) < row.changed_at ? null : isoOrNull(row.delivered_at),
      disabled: row.disabled_at !== null,
      failing: since === null || detail === null ? null : { since: iso(since), detail },
    };
  });
}

async function readInFull(db: Db, keys: EncryptionKeys, matching: SQL): Promise<Channel[]> {
  const scopes = await readScopes(db);
  return (await readChannels(db, keys, matching)).map((channel) => ({ ...channel, ...matchScope(channel, scopes) }));
}

export const listChannels = async (db: Db, keys: EncryptionKeys): Promise<ChannelList> => ({
  channels: await readInFull(db, keys, sql`true`),
  next_cursor: null,
});

export async function readChannel(db: Db, keys: EncryptionKeys, id: number): Promise<Channel> {
  const [channel] = await readInFull(db, keys, sql`c.id = ${id}`);
  if (!channel) throw noChannel(id);
  return channel;
}

/** Those that take an environment's incidents. */
export const readChannelsOf = (db: Db, keys: EncryptionKeys, env: string): Promise<StoredChannel[]> =>
  readChannels(db, keys, takesEnvironment(sql`${env}::text`));

/** Otherwise its messages wait for an admin. */
export const isSending = ({ disabled, unreadable }: StoredChannel): boolean => !disabled && !unreadable;

export async function readChannelHealth(db: Db, keys: EncryptionKeys, env: string): Promise<ChannelHealth> {
  const covering = await readChannelsOf(db, keys, env);
  return {
    covered: covering.some(({ digest }) => !digest?.only),
    failing: covering.flatMap(({ id, name, kind, failing }) =>
      failing ? [{ id, name, kind, since: failing.since }] : [],
    ),
    uncovered: await findUncovered(db, env, covering.filter(isSending)),
  };
}
