import { eq } from 'drizzle-orm';
import { keys } from '@/db/schema/auth';
import { incidentLog, incidents, members } from '@/db/schema/incidents';
import { channels, deliveries, deliveryTries } from '@/db/schema/notifications';
import { type Db, only } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { lockIncidents } from '@/lib/alerting/incidents/lock';
import { WHOLE } from '@/lib/alerting/incidents/part';
import { readFactors } from '@/lib/alerting/incidents/read-factors';
import { settleOne } from '@/lib/alerting/incidents/settle';
import { RECOVERED_AFTER } from '@/lib/alerting/incidents/vocabulary';
import { GROUP_WAIT_S } from '@/lib/alerting/notifications/manage-channels';
import { newMessageId } from '@/lib/alerting/notifications/message';
import type { Context } from '@/lib/core/context';
import { encrypt } from '@/lib/core/encryption';
import { MINUTE, SECOND } from '@/lib/core/time';
import type { Random } from './random';
import { type PastIncident, readPastIncidents } from './read-past-incidents';

const PERSON = 'Demo visitor';

/** Only the log of a page. Nothing is sent. */
async function logPage(tx: Db, channel: number, incident: number, time: number): Promise<void> {
  const message = JSON.stringify({ id: newMessageId(), type: 'incident.opened', reason: 'opened' });
  const times = { createdAt: time, finishedAt: time, nextTryAt: time };
  const { id } = only(
    await tx
      .insert(deliveries)
      .values({ channel, incident, reason: 'opened', message, status: 'delivered', tries: 1, ...times })
      .returning({ id: deliveries.id }),
  );
  await tx.insert(deliveryTries).values({ delivery: id, number: 1, time, ok: true, detail: 'Simulated.' });
}

async function addIncident(tx: Db, past: PastIncident, channel: number, now: number, random: Random): Promise<void> {
  const { owner, population, startedAt, openedAt, notes } = past;
  const lock = await lockIncidents(tx, now);
  const backAt = Math.max(...past.members.map((member) => member.backAt));
  const resolvedAt = backAt + RECOVERED_AFTER;
  const pagedAt = openedAt + GROUP_WAIT_S * SECOND;
  const seenAt = pagedAt + random.between(MINUTE, Math.min(12 * MINUTE, (backAt - pagedAt) / 2));
  const isSeen = notes.length > 0 || random.chance(0.5);
  const shared = { env: DEMO_ENV, kind: 'agents' };
  const incident = only(
    await tx
      .insert(incidents)
      .values({
        ...shared,
        owner,
        population,
        startedAt,
        openedAt,
        resolvedAt,
        resolution: 'recovered',
        ...(isSeen && { acknowledgedAt: seenAt, acknowledgedBy: PERSON }),
      })
      .returning(),
  );
  const { id } = incident;
  await tx.insert(members).values(
    past.members.map((member) => ({
      ...member,
      ...shared,
      incident: id,
      joinedAt: Math.max(openedAt, member.downAt),
      firing: false,
      leftAt: member.backAt + RECOVERED_AFTER,
      ending: 'recovered',
    })),
  );
  const log: Omit<typeof incidentLog.$inferInsert, 'incident'>[] = [
    { time: openedAt, kind: 'opened' },
    ...(isSeen ? [{ time: seenAt, kind: 'acknowledged', author: PERSON } as const] : []),
    ...notes.map((text, n) => {
      const time = Math.round(seenAt + ((backAt - seenAt) * (n + 1)) / notes.length);
      return { time, kind: 'note', author: PERSON, text } as const;
    }),
    { time: resolvedAt, kind: 'resolved' },
  ];
  await tx.insert(incidentLog).values(log.map((entry) => ({ ...entry, incident: id })));
  await logPage(tx, channel, id, pagedAt);
  const compared = past.members.length > 1 ? await readFactors(tx, incident, WHOLE, now) : undefined;
  // The other agents are compared as they are today, after the rollout.
  const lasting = compared?.factors.filter(({ dimension }) => dimension !== 'release') ?? [];
  await settleOne(lock, { ...incident, ...compared, factors: JSON.stringify(lasting) });
}

/** Old events open no incidents, so the demo writes the resolved ones that its history would have had. */
export async function addPastIncidents(
  { db, settings }: Pick<Context, 'db' | 'settings'>,
  now: number,
  random: Random,
  signal: AbortSignal,
): Promise<void> {
  const pastIncidents = await readPastIncidents(db, now);
  let channel: number | undefined;
  for (const past of pastIncidents) {
    // Its keys go first when the demo is removed.
    if (signal.aborted || (await db.$count(keys, eq(keys.env, DEMO_ENV))) === 0) return;
    await db.transaction(async (tx) => {
      // Deleted from the start, so that it is never listed or sent to. Retention takes it once it has no deliveries.
      channel ??= only(
        await tx
          .insert(channels)
          .values({
            kind: 'webhook',
            name: 'Demo pager',
            environment: DEMO_ENV,
            groupWaitS: GROUP_WAIT_S,
            config: '{}',
            secret: encrypt(settings, 'deleted'),
            createdAt: now,
            deletedAt: now,
          })
          .returning({ id: channels.id }),
      ).id;
      await addIncident(tx, past, channel, now, random);
    });
  }
}
