import { and, eq, gt, isNull, lte, or, type SQL, sql } from 'drizzle-orm';
import { ifUnlocked } from '@/db/locks';
import { incidents } from '@/db/schema/incidents';
import { channels, deliveries, notificationStates } from '@/db/schema/notifications';
import type { Db } from '@/db/sql';
import { type IncidentLock, lockIncidents } from '@/lib/alerting/incidents/lock';
import { readMemberCounts } from '@/lib/alerting/incidents/member-counts';
import type { IncidentRow } from '@/lib/alerting/incidents/part';
import type { IncidentKind } from '@/lib/alerting/incidents/vocabulary';
import { type ChannelRow, kindOf, limitsOf } from './channel-rows';
import { decide, type NotificationState } from './decide';
import { composeMessage } from './message';
import { partReader } from './read-part';

/** Incidents. The rest follow a second later. */
const MOST_AT_ONCE = 100;

/** One that is about to be settled waits for that, which may clear its acknowledgement. */
const isDue = (now: number): SQL | undefined =>
  and(lte(incidents.planAt, now), or(isNull(incidents.settleAt), gt(incidents.settleAt, 0)));

/** Decides what each channel is to be told and writes it to the outbox, in one transaction. */
export async function planMessages(db: Db, publicUrl: string, now: number): Promise<void> {
  if ((await db.$count(incidents, isDue(now))) === 0) return;
  await ifUnlocked(db, 'messages', async (tx) => {
    const lock = await lockIncidents(tx, now);
    const listening = await tx.select().from(channels).where(isNull(channels.deletedAt)).orderBy(channels.id);
    const due = await tx
      .select()
      .from(incidents)
      .where(isDue(now))
      .orderBy(incidents.planAt, incidents.id)
      .limit(MOST_AT_ONCE);
    for (const incident of due) {
      const askAt =
        listening.length > 0 ? await planIncident(lock, incident, listening, publicUrl) : Number.POSITIVE_INFINITY;
      await tx
        .update(incidents)
        .set({ planAt: Number.isFinite(askAt) ? askAt : null })
        .where(eq(incidents.id, incident.id));
    }
  });
}

/** For a change to channels, after which any of them may be owed a message. Call it before locking a channel's row. */
export async function planAnew(tx: Db, now: number): Promise<void> {
  await lockIncidents(tx, now);
  await tx.update(incidents).set({ planAt: 0 }).where(isNull(incidents.resolvedAt));
}

/** Returns when a message may next be due. */
async function planIncident(
  lock: IncidentLock,
  row: IncidentRow,
  listening: ChannelRow[],
  publicUrl: string,
): Promise<number> {
  const { tx, now } = lock;
  const incident = { ...row, kind: row.kind as IncidentKind, acknowledged: row.acknowledgedAt !== null };
  const limited = listening.map((channel) => ({
    id: channel.id,
    ...limitsOf(channel),
    mirrorsState: kindOf(channel.kind).mirrorsState,
    group_wait_s: channel.groupWaitS,
    escalate_after_s: channel.escalateAfterS,
  }));
  const memberCounts = await readMemberCounts(tx, row.id, [
    ...new Set(limited.flatMap(({ workspaces }) => workspaces ?? [])),
  ]);
  const stored = await tx.select().from(notificationStates).where(eq(notificationStates.incident, row.id));
  // A mail that only some recipients still lack holds nothing up.
  const waiting = await tx
    .selectDistinct({ channel: deliveries.channel })
    .from(deliveries)
    .where(and(eq(deliveries.incident, row.id), eq(deliveries.status, 'pending'), isNull(deliveries.reached)));
  const readPart = partReader(tx, row, memberCounts, now);

  let askAt = Number.POSITIVE_INFINITY;
  for (const channel of limited) {
    const pair = { incident: row.id, channel: channel.id };
    const found = stored.find((one) => one.channel === channel.id);
    const state: NotificationState | null = found ? { ...found, causes: JSON.parse(found.causes) } : null;
    const situation = { incident, memberCounts, channel, backlog: waiting.some((one) => one.channel === channel.id) };
    const decision = decide(situation, state, now, lock.seq);
    if ('askAt' in decision) {
      askAt = Math.min(askAt, decision.askAt);
      continue;
    }
    const { reason, newCauses } = decision;
    const message = {
      ...composeMessage(await readPart(channel, decision, state), reason, publicUrl, now),
      ...(newCauses.length > 0 && { newCauses }),
      ...(state?.acknowledged && { wasAcknowledged: true }),
    };
    await tx
      .insert(deliveries)
      .values({ ...pair, reason, message: JSON.stringify(message), createdAt: now, nextTryAt: now });
    await tx.delete(notificationStates).where(sql`(incident, channel) = (${row.id}, ${channel.id})`);
    if (!decision.state) continue;
    await tx
      .insert(notificationStates)
      .values({ ...decision.state, ...pair, causes: JSON.stringify(decision.state.causes) });
    const next = decide(situation, decision.state, now, lock.seq);
    askAt = Math.min(askAt, 'askAt' in next ? next.askAt : now);
  }
  return askAt;
}
