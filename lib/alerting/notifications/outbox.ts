import { eq, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { channels } from '@/db/schema/notifications';
import { array, type Db, rows } from '@/db/sql';
import { DAY, SECOND } from '@/lib/core/time';
import { GIVE_UP_AFTER, nextTry } from './backoff';
import type { Outcome } from './channels/kind';
import { PAGES } from './reasons';

/** Short, so that a killed sender holds nothing up for long. A living one renews it. */
export const LEASE = 10 * SECOND;

/** One try at one delivery. */
const claimRow = z.object({
  id: z.number(),
  channel: z.number(),
  /** Null for a digest. */
  incident: z.number().nullable(),
  reason: z.string(),
  message: z.string(),
  reached: z.string().nullable(),
  /** When the channel's own part ended, if it has since. */
  resolved_at: z.number().nullable(),
  tries: z.number(),
  failed_at: z.number().nullable(),
  kind: z.string(),
  config: z.string(),
  secret: z.string(),
  changed_at: z.number(),
  deleted_at: z.number().nullable(),
});
export type Claim = z.infer<typeof claimRow>;

/** A channel sends its digests apart from the rest, so that no page waits for one. */
export interface Lane {
  channel: number;
  digests: boolean;
}

/**
 * A condition on `deliveries d`: it is due, and nothing of its incident waits ahead of it. A mail that only some
 * recipients still lack holds nothing up. An alert's end waits for a resend, which would raise it again. A digest
 * waits for all else, which may need what is left of the receiver's rate limit.
 */
const isDue = (now: number): SQL => sql`d.status = 'pending' and d.next_try_at <= ${now}
  and (select disabled_at is null and held_until <= ${now} and (d.reason <> 'resolved' or resending_until <= ${now})
    from channels where id = d.channel)
  and not exists (select from deliveries ahead
    where (ahead.status, ahead.channel, ahead.incident) = ('pending', d.channel, d.incident) and ahead.id < d.id
      and ahead.reached is null)
  and (d.reason <> 'digest' or not exists (select from deliveries other
    where (other.status, other.channel) = ('pending', d.channel) and other.reason <> 'digest' and other.reached is null))`;

/** A condition on `deliveries d`: its latest try has no outcome. */
export const IS_LEASED = sql`exists (select from delivery_tries where (delivery, number) = (d.id, d.tries) and ok is null)`;

const laneRow = z.object({ channel: z.number(), digests: z.boolean() });

export const dueLanes = (db: Db, now: number): Promise<Lane[]> =>
  rows(db, laneRow, sql`select distinct channel, reason = 'digest' as digests from deliveries d where ${isDue(now)}`);

/** Leases the lane's longest due delivery, or `takesOver` a lease that has ended. The row lock lasts only for this call. */
export async function claim(
  db: Db,
  { channel, digests }: Lane,
  now: number,
  takesOver = true,
): Promise<Claim | undefined> {
  return db.transaction(async (tx) => {
    const [claimed] = await rows(
      tx,
      claimRow,
      sql`with next as materialized (
            select id from deliveries d where channel = ${channel} and (reason = 'digest') = ${digests}
              and ${isDue(now)} and (${takesOver} or not ${IS_LEASED})
            order by next_try_at, id limit 1 for update of d skip locked)
          update deliveries d set tries = tries + 1, next_try_at = ${now + LEASE}
          from next, channels c where d.id = next.id and c.id = d.channel
          returning d.id, d.channel, d.incident, d.reason, d.message, d.reached, d.tries, d.failed_at,
            (select min(created_at) as resolved_at from deliveries later
              where (later.incident, later.channel, later.reason) = (d.incident, d.channel, 'resolved') and later.id > d.id),
            c.kind, c.config, c.secret, c.changed_at, c.deleted_at`,
    );
    if (claimed) {
      await tx.execute(
        sql`insert into delivery_tries (delivery, number, time) values (${claimed.id}, ${claimed.tries}, ${now})`,
      );
    }
    return claimed;
  });
}

/** Moves the end of a lease, unless another sender has taken it over. */
export async function leaseUntil(db: Db, { id, tries }: Claim, end: number): Promise<void> {
  await db.execute(sql`update deliveries set next_try_at = ${end} where id = ${id} and tries = ${tries}`);
}

export async function settle(db: Db, claimed: Claim, outcome: Outcome, now: number): Promise<void> {
  const { id, tries, reason } = claimed;
  const failedAt = claimed.failed_at ?? now;
  await db.transaction(async (tx) => {
    // The channel first, as in changing and deleting it, so that these cannot deadlock.
    const [channel] = await tx.select().from(channels).where(eq(channels.id, claimed.channel)).for('no key update');
    if (!channel) return;
    // An answer from the old address says nothing of the new one.
    const hasMoved = channel.changedAt !== claimed.changed_at;
    // A digest that is refused must not pause the channel's pages.
    if (!hasMoved && (outcome.ok || reason !== 'digest')) await noteAnswer(tx, channel.id, outcome, now);
    let result = sql`status = 'delivered', finished_at = ${now}`;
    if (!outcome.ok) {
      const isDropped = channel.deletedAt !== null && reason !== 'resolved';
      const retryAt = isDropped ? null : hasMoved ? now : nextTry(outcome, { tries, failedAt }, now);
      const reached = outcome.reached ? JSON.stringify(outcome.reached) : claimed.reached;
      result = sql`failed_at = ${failedAt}, error = ${outcome.detail}, reached = ${reached},
        ${retryAt === null ? sql`status = 'failed', finished_at = ${now}` : sql`next_try_at = ${retryAt}`}`;
    }
    await tx.execute(sql`update deliveries set ${result} where id = ${id} and tries = ${tries}`);
    await tx.execute(sql`update delivery_tries set ok = ${outcome.ok}, detail = ${outcome.detail}
      where delivery = ${id} and number = ${tries}`);
    if (channel.deletedAt !== null) await forgetAddress(tx, channel.id);
  });
}

/** A receiver that asks for a pause, or for no more, means all of our messages. */
export async function noteAnswer(tx: Db, channel: number, outcome: Outcome, now: number): Promise<void> {
  const set = (change: SQL): Promise<unknown> => tx.execute(sql`update channels set ${change} where id = ${channel}`);
  if (outcome.ok) {
    if (!outcome.skipped) await set(sql`delivered_at = greatest(delivered_at, changed_at, ${now})`);
  } else if (outcome.disable) await set(sql`disabled_at = coalesce(disabled_at, ${now})`);
  else if (outcome.retryAfterMs) await set(sql`held_until = greatest(held_until, ${now + outcome.retryAfterMs})`);
}

/** A deleted channel keeps its secrets only while it has something to send. */
export async function forgetAddress(tx: Db, channel: number): Promise<void> {
  await tx.execute(sql`update channels set config = '{}' where id = ${channel}
    and not exists (select from deliveries where channel = ${channel} and status = 'pending')`);
}

/** For a channel that may have been fixed: enables it, ends its waits, and revives lost pages and a digest that are still news. */
export async function retryNow(tx: Db, channel: number, now: number): Promise<void> {
  await tx.execute(sql`update deliveries set status = 'failed', finished_at = ${now}
    where channel = ${channel} and status = 'pending' and created_at < ${now - GIVE_UP_AFTER}
      and (select disabled_at is not null from channels where id = ${channel})
      and incident not in (select incident from notification_states where channel = ${channel})`);
  await tx
    .update(channels)
    .set({ heldUntil: 0, disabledAt: null, resendAt: 0, resendFailedAt: null, resendError: null })
    .where(eq(channels.id, channel));
  await tx.execute(sql`update deliveries d set next_try_at = ${now}
    where channel = ${channel} and status = 'pending' and not ${IS_LEASED}`);
  const pages = array(PAGES, 'text');
  await tx.execute(sql`update deliveries d set status = 'pending', finished_at = null, next_try_at = ${now}
    where channel = ${channel} and status = 'failed' and reason = any(${pages}) and reason <> 'reminder'
      and incident in (select incident from notification_states where channel = ${channel})
      and not exists (select from deliveries later
        where (later.channel, later.incident) = (d.channel, d.incident) and later.id > d.id
          and (later.reason = 'resolved' or (later.reason = any(${pages}) and later.status <> 'failed')))`);
  await tx.execute(sql`update deliveries set status = 'pending', finished_at = null, next_try_at = ${now}
    where status = 'failed' and created_at > ${now - 7 * DAY}
      and id = (select max(id) from deliveries where channel = ${channel} and reason = 'digest')`);
}
