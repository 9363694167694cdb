import { eq, sql } from 'drizzle-orm';
import { takeLock } from '@/db/locks';
import { channels, notificationStates } from '@/db/schema/notifications';
import { encrypt } from '@/lib/core/encryption';
import { findChannel, kindOf } from './channel-rows';
import { endAlerts, readOpenAlerts } from './end-alerts';
import type { ChannelCall } from './manage-channels';
import { forgetAddress, IS_LEASED } from './outbox';
import { readChannel } from './read-channels';
import type { Channel } from './replies';

/** Its name and its log stay, so that past incidents still say who was told. */
export function deleteChannel(call: ChannelCall, id: number): Promise<Channel> {
  const { db, settings, now } = call;
  return db.transaction(async (tx) => {
    // This waits for the planner, whose last messages must be seen here.
    await takeLock(tx, 'incidents');
    const { mirrorsState } = kindOf((await findChannel(tx, id, 'update')).kind);
    const channel = await readChannel(tx, settings, id);
    await tx
      .update(channels)
      .set({ deletedAt: now, heldUntil: 0, secret: encrypt(settings, 'deleted') })
      .where(eq(channels.id, id));
    await tx.delete(notificationStates).where(eq(notificationStates.channel, id));
    // The end of an alert must follow a try that is under way.
    await tx.execute(sql`update deliveries d set status = 'failed', finished_at = ${now}, failed_at = coalesce(failed_at, ${now})
      where channel = ${id} and status = 'pending'
        and not (${mirrorsState}::boolean and (reason = 'resolved' or ${IS_LEASED}))`);
    if (mirrorsState)
      await endAlerts({ ...call, db: tx }, id, await readOpenAlerts(tx, id), 'This channel was deleted in Rollcall.');
    await forgetAddress(tx, id);
    return channel;
  });
}
