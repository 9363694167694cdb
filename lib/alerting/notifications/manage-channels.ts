import { eq } from 'drizzle-orm';
import { channels } from '@/db/schema/notifications';
import { type Db, only } from '@/db/sql';
import { invalidField, Problem } from '@/lib/core/api/problem';
import { encrypt } from '@/lib/core/encryption';
import type { Settings } from '@/lib/core/settings';
import { settleConfig } from './channel-config';
import { findChannel, kindOf } from './channel-rows';
import { decryptChannel, mapSecrets } from './channel-secrets';
import { newSigningSecret } from './channels/webhook';
import { retryNow } from './outbox';
import { readChannel } from './read-channels';
import { readScopes } from './read-scopes';
import type { CreatedChannel, UpdatedChannel } from './replies';
import type { ChannelChange, ChannelRequest } from './requests';
import { tidyWorkspaces } from './scope';

export const GROUP_WAIT_S = 30;

export interface ChannelCall {
  db: Db;
  settings: Settings;
  now: number;
}

async function limitOf(db: Db, workspaces: string[] | null | undefined): Promise<string | null> {
  if (!workspaces?.length) return null;
  const names = tidyWorkspaces(workspaces, await readScopes(db));
  if (names.length === 0) throw invalidField('workspaces', 'Name a workspace, or leave the list empty for all.');
  return JSON.stringify(names);
}

export async function createChannel(
  { db, settings, now }: ChannelCall,
  request: ChannelRequest,
): Promise<CreatedChannel> {
  const { kind, name, environment = null, workspaces, group_wait_s = GROUP_WAIT_S, ...fields } = request;
  const config = settleConfig(kindOf(kind), {}, fields, settings.allowPrivateWebhooks);
  const secret = newSigningSecret();
  // Every reader sees the name, so the default says nothing of the destination.
  const created = await db
    .insert(channels)
    .values({
      kind,
      name: name ?? kind,
      ...mapSecrets({ kind, config: JSON.stringify(config), secret }, (text) => encrypt(settings, text)),
      environment,
      workspaces: await limitOf(db, workspaces),
      groupWaitS: group_wait_s,
      createdAt: now,
    })
    .returning({ id: channels.id });
  return { ...(await readChannel(db, settings, only(created).id)), secret };
}

export function changeChannel(
  { db, settings, now }: ChannelCall,
  id: number,
  change: ChannelChange,
): Promise<UpdatedChannel> {
  return db.transaction(async (tx) => {
    const row = await findChannel(tx, id, 'no key update');
    const { kind = row.kind, name = row.name, group_wait_s = row.groupWaitS, ...rest } = change;
    const { environment = row.environment, workspaces, ...fields } = rest;
    if (kind !== row.kind) throw invalidField('kind', 'A channel’s kind cannot be changed. Create a new channel.');
    const stored = decryptChannel(settings, row);
    const missing = stored.lost.find((field) => !(field in fields));
    if (missing) throw invalidField(missing, 'Enter it again, since this server cannot decrypt the stored one.');
    const config = JSON.stringify(settleConfig(kindOf(kind), stored.config, fields, settings.allowPrivateWebhooks));
    const secret = stored.secret ?? newSigningSecret();
    const isChanged = config !== JSON.stringify(stored.config);
    await tx
      .update(channels)
      .set({
        ...{ name, environment, groupWaitS: group_wait_s },
        ...mapSecrets({ kind, config, secret }, (text) => encrypt(settings, text)),
        workspaces: workspaces === undefined ? row.workspaces : await limitOf(tx, workspaces),
        // Later than all that went before, whatever the replicas' clocks say.
        ...(isChanged && { changedAt: Math.max(now, row.changedAt + 1, (row.deliveredAt ?? 0) + 1) }),
      })
      .where(eq(channels.id, id));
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
