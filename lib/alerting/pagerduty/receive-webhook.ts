import { and, eq, isNull, sql } from 'drizzle-orm';
import { incidents } from '@/db/schema/incidents';
import { channels } from '@/db/schema/notifications';
import { type Db, hasRows } from '@/db/sql';
import { record } from '@/lib/access/audit/record';
import { lockIncidents } from '@/lib/alerting/incidents/lock';
import { acknowledgeIncident, addNote } from '@/lib/alerting/incidents/respond';
import { decryptChannel } from '@/lib/alerting/notifications/channel-secrets';
import type { ChannelCall } from '@/lib/alerting/notifications/manage-channels';
import { parseJson } from '@/lib/core/api/parse';
import { Problem } from '@/lib/core/api/problem';
import { findUnseen } from './find-unseen';
import { type Acknowledgement, isSignedWith, readAcknowledgement } from './webhook';

const ACTION = 'POST /api/pagerduty';

/**
 * Resolves to whether it acknowledged an incident. Whatever is signed gets a success, since PagerDuty turns off a
 * webhook that is refused three times in a row.
 */
export async function receiveWebhook(
  { db, settings, now }: ChannelCall,
  body: Buffer,
  signatures: string,
): Promise<boolean> {
  const all = await db
    .select()
    .from(channels)
    .where(and(eq(channels.kind, 'pagerduty'), isNull(channels.deletedAt)));
  const signers = all.flatMap((channel) => {
    const { webhook_secret: secret } = decryptChannel(settings, channel).config;
    return typeof secret === 'string' && isSignedWith(secret, body, signatures) ? channel.id : [];
  });
  if (signers.length === 0)
    throw new Problem(403, 'X-PagerDuty-Signature does not fit the webhook secret of any PagerDuty channel.');
  const acknowledgement = readAcknowledgement(parseJson(body));
  return acknowledgement !== undefined && db.transaction((tx) => acknowledge(tx, acknowledgement, signers, now));
}

async function acknowledge(tx: Db, acknowledgement: Acknowledgement, signers: number[], now: number): Promise<boolean> {
  const { eventId, at, person, incident } = acknowledgement;
  const { id, openedAt } = incident;
  // Nothing joins or pages between the check and the acknowledgement.
  await lockIncidents(tx, now);
  const isWaiting = and(isNull(incidents.resolvedAt), isNull(incidents.acknowledgedAt));
  const [found] = await tx
    .select({ env: incidents.env })
    .from(incidents)
    .where(and(eq(incidents.id, id), eq(incidents.openedAt, openedAt), isWaiting));
  const told: number[] = [];
  for (const channel of signers)
    if (await hasRows(tx, sql`select from deliveries where incident = ${id} and channel = ${channel} limit 1`))
      told.push(channel);
  if (!found || told.length === 0) return false;
  const handled = sql`select from audit_log where at >= ${openedAt} and action = ${ACTION} and target ->> 'event' = ${eventId}`;
  if (await hasRows(tx, handled)) return false;

  // Channels may share a secret, and the event does not say whose page it answers. So it must hold for each.
  let unseen: string | undefined;
  for (const channel of told) unseen ??= await findUnseen(tx, { incident: id, channel }, at, now);
  const act = { env: found.env, id, by: person.name, now };
  await (unseen
    ? addNote(tx, act, `Acknowledged in PagerDuty, but not here. ${unseen}`)
    : acknowledgeIncident(tx, act));
  const actor = { kind: 'user', ...person, role: null } as const;
  const target = { id: String(id), event: eventId };
  await record(tx, { actor, action: ACTION, at: now, env: found.env, target }, unseen ? 'failed' : 'done');
  return !unseen;
}
