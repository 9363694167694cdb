import { eq } from 'drizzle-orm';
import { channels, notificationStates } from '@/db/schema/notifications';
import { type Db, only } from '@/db/sql';
import { invalidField, Problem } from '@/lib/core/api/problem';
import { encrypt } from '@/lib/core/encryption';
import type { Settings } from '@/lib/core/settings';
import { settleConfig } from './channel-config';
import { type ChannelRow, findChannel, kindOf, limitsOf } from './channel-rows';
import { decryptChannel, mapSecrets } from './channel-secrets';
import { newSigningSecret } from './channels/webhook';
import { NO_DIGEST, settleDigest } from './digest-schedule';
import { moveAlerts } from './end-alerts';
import type { Limits } from './hears';
import { retryNow } from './outbox';
import { planAnew } from './plan-messages';
import { readChannel } from './read-channels';
import { readScopes } from './read-scopes';
import type { CreatedChannel, UpdatedChannel } from './replies';
import { type ChannelChange, type ChannelRequest, channelRequest } from './requests';
import { contradiction, LISTS, type List, tidyNames } from './scope';

export const GROUP_WAIT_S = 30;

export interface ChannelCall {
  db: Db;
  settings: Settings;
  now: number;
}

const NO_LIMITS: Limits = { environment: null, workspaces: null, owners: null, kinds: null, digest: null };

/** Lays a request's limits over the stored ones, as columns. An empty list is no limit. */
async function settleLimits(
  db: Db,
  stored: Limits,
  given: ChannelChange,
): Promise<Pick<ChannelRow, Exclude<keyof Limits, 'digest'>>> {
  const tidy = async (list: List): Promise<string[] | null> => {
    const lines = given[list];
    if (!lines?.length) return lines === undefined ? stored[list] : null;
    const names = tidyNames(list, lines, await readScopes(db));
    if (names.length === 0)
      throw invalidField(list, `Name at least one ${LISTS[list]}, or leave the list empty for all.`);
    return names;
  };
  const { environment = stored.environment, kinds: listed = stored.kinds } = given;
  const kinds = listed?.length ? [...new Set(listed)] : null;
  const [workspaces, owners] = [await tidy('workspaces'), await tidy('owners')];
  const fault = contradiction({ environment, workspaces, owners, kinds });
  if (fault) throw invalidField(...fault);
  const column = (list: string[] | null): string | null => list && JSON.stringify(list);
  return { environment, workspaces: column(workspaces), owners: column(owners), kinds: column(kinds) };
}

/** The fields of a request that belong to the channel's kind. */
const ownFields = (request: ChannelChange): Record<string, unknown> =>
  Object.fromEntries(Object.entries(request).filter(([field]) => !Object.hasOwn(channelRequest.shape, field)));

export async function createChannel(
  { db, settings, now }: ChannelCall,
  request: ChannelRequest,
): Promise<CreatedChannel> {
  const { kind, name, group_wait_s = GROUP_WAIT_S, escalate_after_s } = request;
  const config = settleConfig(kindOf(kind), {}, ownFields(request), settings.allowPrivateWebhooks);
  const limits = await settleLimits(db, NO_LIMITS, request);
  const secret = newSigningSecret();
  const created = await db.transaction(async (tx) => {
    await planAnew(tx, now);
    return tx
      .insert(channels)
      .values({
        // Every reader sees the name, so the default says nothing of the destination.
        kind,
        name: name ?? kind,
        ...limits,
        ...settleDigest(kind, NO_DIGEST, request.digest, now),
        ...mapSecrets({ kind, config: JSON.stringify(config), secret }, (text) => encrypt(settings, text)),
        groupWaitS: group_wait_s,
        escalateAfterS: escalate_after_s,
        createdAt: now,
      })
      .returning({ id: channels.id });
  });
  return { ...(await readChannel(db, settings, only(created).id)), secret };
}

export function changeChannel(
  { db, settings, now }: ChannelCall,
  id: number,
  change: ChannelChange,
): Promise<UpdatedChannel> {
  return db.transaction(async (tx) => {
    await planAnew(tx, now);
    const row = await findChannel(tx, id, 'no key update');
    const {
      kind = row.kind,
      name = row.name,
      group_wait_s = row.groupWaitS,
      escalate_after_s = row.escalateAfterS,
    } = change;
    const fields = ownFields(change);
    if (kind !== row.kind) throw invalidField('kind', 'A channel’s kind cannot be changed. Create a new channel.');
    const stored = decryptChannel(settings, row);
    const missing = stored.lost.find((field) => !(field in fields));
    if (missing) throw invalidField(missing, 'Enter it again, since this server cannot decrypt the stored one.');
    const settled = settleConfig(kindOf(kind), stored.config, fields, settings.allowPrivateWebhooks);
    const config = JSON.stringify(settled);
    const secret = stored.secret ?? newSigningSecret();
    const limits = await settleLimits(tx, limitsOf(row), change);
    const isChanged = config !== JSON.stringify(stored.config);
    await tx
      .update(channels)
      .set({
        name,
        groupWaitS: group_wait_s,
        escalateAfterS: escalate_after_s,
        ...mapSecrets({ kind, config, secret }, (text) => encrypt(settings, text)),
        ...limits,
        ...settleDigest(kind, row, change.digest, now),
        // Later than all that went before, whatever the replicas' clocks say.
        ...(isChanged && { changedAt: Math.max(now, row.changedAt + 1, (row.deliveredAt ?? 0) + 1) }),
      })
      .where(eq(channels.id, id));
    // Its part may now hold other agents, though as many as before.
    if (limits.workspaces !== row.workspaces)
      await tx.update(notificationStates).set({ digest: '' }).where(eq(notificationStates.channel, id));
    const { keepsAlertsUnder } = kindOf(kind);
    if (stored.isReadable && keepsAlertsUnder?.(settled) !== keepsAlertsUnder?.(stored.config))
      await moveAlerts({ db: tx, settings, now }, row);
    if (isChanged) await retryNow(tx, id, now);
    return { ...(await readChannel(tx, settings, id)), ...(stored.secret === null && { secret }) };
  });
}

/** The old secret signs nothing more, not even messages that were already waiting. */
export async function renewSecret({ db, settings }: ChannelCall, id: number): Promise<CreatedChannel> {
  const { kind } = await findChannel(db, id, 'no key update');
  if (kind !== 'webhook') throw new Problem(409, 'Only a webhook has a signing secret.');
  const secret = newSigningSecret();
  await db
    .update(channels)
    .set({ secret: encrypt(settings, secret) })
    .where(eq(channels.id, id));
  return { ...(await readChannel(db, settings, id)), secret };
}
