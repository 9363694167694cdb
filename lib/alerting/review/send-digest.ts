import { z } from 'zod';
import { deliveries } from '@/db/schema/notifications';
import type { Db } from '@/db/sql';
import { findChannel, kindOf, limitsOf } from '@/lib/alerting/notifications/channel-rows';
import type { Digest } from '@/lib/alerting/notifications/channels/kind';
import { takesNoDigest } from '@/lib/alerting/notifications/digest-schedule';
import type { ChannelCall } from '@/lib/alerting/notifications/manage-channels';
import { newMessageId } from '@/lib/alerting/notifications/message';
import type { DigestPreview } from '@/lib/alerting/notifications/replies';
import { periodAt, shift } from '@/lib/analysis/availability/period';
import { bucketing } from '@/lib/core/api/queries';
import { iso } from '@/lib/core/time';
import { describeDigest } from './digest-wording';
import { readDigest } from './read-digest';

export const digestQuery = z.object({
  tz: bucketing.tz.unwrap().optional().describe('The IANA zone of the week. By default the digest’s own, or UTC.'),
});

/** Adds it to the outbox. The caller holds the channel's row, so that it is not deleted meanwhile. */
export async function queueDigest(tx: Db, channel: number, words: DigestPreview, now: number): Promise<void> {
  const digest: Digest = { id: newMessageId(), type: 'review.digest', reason: 'digest', timestamp: iso(now), ...words };
  await tx
    .insert(deliveries)
    .values({ channel, reason: 'digest', message: JSON.stringify(digest), createdAt: now, nextTryAt: now });
}

/** Last week's digest, whether or not the channel has a schedule. */
export async function previewDigest(
  { db, settings, now }: ChannelCall,
  id: number,
  zone?: string,
): Promise<DigestPreview> {
  const channel = await findChannel(db, id);
  if (!kindOf(channel.kind).sendDigest) throw takesNoDigest(channel.kind);
  const limits = limitsOf(channel);
  const tz = zone ?? limits.digest?.tz ?? 'UTC';
  const week = shift(periodAt('week', now, tz), -1);
  return describeDigest(await readDigest(db, limits, week, tz, now), settings.publicUrl);
}

/** An extra one: the schedule stays as it is. */
export async function sendDigestNow(call: ChannelCall, id: number, zone?: string): Promise<DigestPreview> {
  const words = await previewDigest(call, id, zone);
  await call.db.transaction(async (tx) => {
    await findChannel(tx, id, 'no key update');
    await queueDigest(tx, id, words, call.now);
  });
  return words;
}
