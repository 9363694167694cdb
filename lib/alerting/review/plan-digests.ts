import { isDeepStrictEqual } from 'node:util';
import { and, eq, isNotNull, isNull, lt } from 'drizzle-orm';
import { channels } from '@/db/schema/notifications';
import { type ChannelRow, limitsOf } from '@/lib/alerting/notifications/channel-rows';
import { latestDue } from '@/lib/alerting/notifications/digest-schedule';
import { periodKey } from '@/lib/analysis/availability/period';
import type { Context } from '@/lib/core/context';
import { HOUR } from '@/lib/core/time';
import { describeDigest } from './digest-wording';
import { readDigest } from './read-digest';
import { queueDigest } from './send-digest';

/** How long a digest waits for history to catch up. It then goes out, and says that its figures may change. */
const LONGEST_WAIT = 6 * HOUR;

const LIVE = and(isNull(channels.deletedAt), isNotNull(channels.digest));

/** Resolves to whether a digest was owed and could be written. */
async function planDigest({ db, settings, now }: Context, channel: ChannelRow): Promise<boolean> {
  const limits = limitsOf(channel);
  if (!limits.digest) return false;
  const { week, dueAt } = latestDue(limits.digest, now());
  const digestWeek = periodKey(week);
  if (digestWeek <= channel.digestWeek) return false;
  // Read with no lock held, so that no page waits for it.
  const facts = await readDigest(db, limits, week, limits.digest.tz, now());
  if (now() < dueAt + LONGEST_WAIT && facts.parts.some(({ review }) => review.catching_up)) return false;
  await db.transaction(async (tx) => {
    const isOwed = and(LIVE, eq(channels.id, channel.id), lt(channels.digestWeek, digestWeek));
    const [current] = await tx.select().from(channels).where(isOwed).for('no key update');
    // Another replica was first, or the channel has changed.
    if (!current || !isDeepStrictEqual(limitsOf(current), limits)) return;
    await tx.update(channels).set({ digestWeek }).where(eq(channels.id, channel.id));
    await queueDigest(tx, channel.id, describeDigest(facts, settings.publicUrl), now());
  });
  return true;
}

/** Adds one digest that is owed to the outbox, and resolves to true if there may be more. Only the latest week is owed. */
export async function planDigests(context: Context): Promise<boolean> {
  for (const channel of await context.db.select().from(channels).where(LIVE).orderBy(channels.id)) {
    try {
      if (await planDigest(context, channel)) return true;
    } catch (err) {
      // It stays owed, and holds up no other channel's.
      context.log.error({ err, channel: channel.id }, 'A digest could not be written');
    }
  }
  return false;
}
