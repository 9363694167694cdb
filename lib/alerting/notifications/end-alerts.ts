import { and, eq, inArray, isNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import { channels, deliveries, notificationStates } from '@/db/schema/notifications';
import { type Db, only, rows } from '@/db/sql';
import type { Context } from '@/lib/core/context';
import { encrypt } from '@/lib/core/encryption';
import type { ChannelRow } from './channel-rows';
import { decryptChannel } from './channel-secrets';
import type { ChannelCall } from './manage-channels';
import { composeMessage } from './message';
import { type Claim, IS_LEASED, LEASE } from './outbox';
import { endedBySettings } from './read-part';

const alertRow = z.object({ incident: z.number(), message: z.string(), arrived: z.boolean(), sending: z.boolean() });
type OpenAlert = z.infer<typeof alertRow>;

/** The alerts that a channel may have open at its receiver, each with its latest message. */
export function readOpenAlerts(db: Db, channel: number, withWaitingEnds = false): Promise<OpenAlert[]> {
  return rows(
    db,
    alertRow,
    sql`select incident, message, arrived, sending from (
          select distinct on (incident) incident, message, reason, status, max(tries) over own as tries,
            bool_or(status = 'delivered') over own as arrived, bool_or(status = 'pending' and ${IS_LEASED}) over own as sending
          from deliveries d where channel = ${channel} and incident is not null
          window own as (partition by incident) order by incident, id desc) latest
        where tries > 0 and (reason <> 'resolved' or status = 'failed' or (status = 'pending' and ${withWaitingEnds}::boolean)
          or (status = 'delivered' and incident in (select incident from firing_alerts where channel = ${channel})))`,
  );
}

/** Through the outbox, since the receiver may be down just now. */
export async function endAlerts(
  { db, settings, now }: ChannelCall,
  channel: number,
  open: readonly OpenAlert[],
  why: string,
  nextTryAt = now,
): Promise<void> {
  for (const { incident, message: latest } of open) {
    const message = JSON.stringify(
      composeMessage(endedBySettings(latest, why, now), 'resolved', settings.publicUrl, now),
    );
    await db.insert(deliveries).values({ channel, incident, reason: 'resolved', message, createdAt: now, nextTryAt });
  }
}

/**
 * For a channel that gets a new key: its alerts end under the old one, and page under the new. The old key lives on in
 * a deleted copy of the channel, which erases it when they have ended.
 */
export async function moveAlerts(call: ChannelCall, { id, ...old }: ChannelRow): Promise<void> {
  const { db, settings, now } = call;
  const open = (await readOpenAlerts(db, id, true)).filter(({ arrived, sending }) => arrived || sending);
  if (open.length === 0) return;
  const copy = await db
    .insert(channels)
    .values({
      ...old,
      name: `${old.name}, old key`,
      deletedAt: now,
      heldUntil: 0,
      secret: encrypt(settings, 'deleted'),
    })
    .returning({ id: channels.id });
  // An end must follow a try that is under way.
  const at = open.some(({ sending }) => sending) ? now + 3 * LEASE : now;
  await endAlerts(call, only(copy).id, open, 'This channel was given another key in Rollcall.', at);
  const incidents = open.map(({ incident }) => incident);
  await db
    .delete(notificationStates)
    .where(and(eq(notificationStates.channel, id), inArray(notificationStates.incident, incidents)));
}

/** Two channels to one address share their alerts, so deleting one must not end what the other has raised. */
export async function isAlertShared(
  { db, settings }: Context,
  deleted: Claim & { incident: number },
): Promise<boolean> {
  const others = await db
    .select({ kind: channels.kind, config: channels.config, secret: channels.secret })
    .from(channels)
    .innerJoin(notificationStates, eq(notificationStates.channel, channels.id))
    .where(
      and(
        eq(channels.kind, deleted.kind),
        isNull(channels.deletedAt),
        eq(notificationStates.incident, deleted.incident),
      ),
    );
  const { config } = decryptChannel(settings, deleted);
  return others.some((other) => {
    const theirs = decryptChannel(settings, other).config;
    return theirs.url === config.url && theirs.routing_key === config.routing_key;
  });
}
