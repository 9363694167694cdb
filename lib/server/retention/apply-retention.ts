import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { dropPartitions, readHorizon } from '@/db/partitions';
import { type Db, row } from '@/db/sql';
import { forgetAgents } from '@/lib/agents/liveness/forget-agents';
import { closeSpansBefore, isSpent } from '@/lib/analysis/availability/span-rollups';
import { IS_OPEN } from '@/lib/analysis/operations/needs/need-rows';
import { reviewMissed } from '@/lib/analysis/operations/needs/review-commits';
import { repackBefore } from '@/lib/analysis/recovery/outage-days';
import { expireReports } from '@/lib/analysis/reports/handles';
import { COARSEST } from '@/lib/analysis/rollups/resolutions';
import type { Settings } from '@/lib/core/settings';
import { DAY, floorTo, HOUR, iso } from '@/lib/core/time';
import { RHYTHM_WINDOW } from '@/lib/ingest/senders/rhythm';
import { expiredIdentities } from '@/lib/ingest/store/claim-identities';
import { startSteps } from './steps';

/** Keeps a day a little longer than ingest accepts events for it, so that none is stored into a day that is going. */
const GRACE = HOUR;
const BATCH = 20_000;
/** However short a time events are kept, a quiet sender must stay long enough to be seen. */
const LEAST_SENDER_DAYS = 30;
const MOST_REJECTION_DAYS = 7;
/** A release keeps its place in the order for as long as anything names it. */
const IS_UNNAMED = sql`not exists (
  select from (
    select env, release from agents union select env, release from release_intervals union select env, release from outages
    union select env, resolved_in from failure_groups union select env, release from rollups where resolution = ${DAY}) named
  where (named.env, named.release) = (releases.env, releases.release))`;

/** Removes what is past its time. Agents that should be running, open outages and what still needs a person stay for ever. */
export async function applyRetention(
  db: Db,
  { heartbeatDays, eventDays, historyDays }: Pick<Settings, 'heartbeatDays' | 'eventDays' | 'historyDays'>,
  now: number,
): Promise<void> {
  const cutoff = (days: number): number => floorTo(now - days * DAY - GRACE, DAY);
  const { step, finish } = startSteps(db);
  const remove = (table: string, condition: SQL): Promise<void> => step(table, () => deleteWhere(db, table, condition));
  await step('report handles', () => expireReports(db, now));
  await step('signals', () => dropPartitions(db, 'signals', cutoff(heartbeatDays)));
  // One step, so that no event goes before it has been reviewed.
  await step('events', async () => {
    await reviewMissed(db, now);
    await dropPartitions(db, 'events', cutoff(eventDays));
  });

  const horizon = await readHorizon(db, 'signals');
  await step('packs', () => dropPartitions(db, 'packs', horizon));
  await remove('pack_queue', sql`hour < ${horizon}`);
  await remove('profiles', sql`day < ${horizon}`);
  // Each agent's last checkpoint before the horizon is where a replay of its oldest signals starts.
  await remove(
    'checkpoints',
    sql`through < ${horizon} and exists (select from checkpoints later
          where later.agent = checkpoints.agent and later.through > checkpoints.through and later.through < ${horizon})`,
  );
  for (const ofSignal of [true, false]) {
    const before = cutoff(ofSignal ? heartbeatDays : eventDays);
    await remove('identities', expiredIdentities(ofSignal, before, now));
    // A sender whose clock is years ahead would otherwise leave a row for each event, for as many years.
    await remove('identities', sql`of_signal = ${ofSignal} and sent_time > ${now} and stored_time < ${before}`);
  }
  await step('spans', async () => {
    await closeSpansBefore(db, cutoff(historyDays));
    for (const table of ['spans', 'raw_spans', 'refusal_spans'])
      await deleteWhere(db, table, sql`ended_at < ${cutoff(historyDays)}`);
    await deleteWhere(db, 'span_rollups', isSpent(cutoff(historyDays)));
  });
  await remove('outages', sql`ended_at < ${cutoff(historyDays)}`);
  await step('outage_days', () => repackBefore(db, cutoff(historyDays)));
  await remove('raw_outages', sql`ended_at < ${cutoff(historyDays)}`);
  await remove('release_intervals', sql`ended_at < ${cutoff(historyDays)}`);
  await remove(
    'needs',
    sql`not ${IS_OPEN} and greatest(latest_at, cleared_at, settled_at) < ${cutoff(Math.max(eventDays, historyDays))}`,
  );
  await remove('recovery_lists', sql`time < ${cutoff(Math.max(eventDays, historyDays))}`);
  await remove('occurrences', sql`last_seen_at < ${cutoff(Math.max(eventDays, historyDays))}`);
  await remove(
    'failure_groups',
    sql`not exists (select from occurrences s where (s.env, s.fingerprint) = (failure_groups.env, coalesce(merged_into, failure_groups.fingerprint)))`,
  );
  await remove('failed_invocations', sql`start < ${cutoff(Math.max(eventDays, historyDays))}`);
  await remove('reports', sql`expires_at < ${cutoff(eventDays)}`);
  // The others go with their incidents, so that an agent's page can always say who was told.
  await remove('deliveries', sql`incident is null and finished_at < ${cutoff(eventDays)}`);
  await remove('delivery_tries', sql`time < ${cutoff(eventDays)}`);
  await remove('incidents', sql`resolved_at < ${cutoff(historyDays)}`);
  await remove(
    'channels',
    sql`deleted_at is not null and not exists (select from deliveries where channel = channels.id)`,
  );
  await step('agents', () => forgetAgents(db, cutoff(historyDays), now));
  await remove('refusals', sql`refused_at < ${cutoff(LEAST_SENDER_DAYS)}`);
  await remove('metric_windows', sql`as_of < ${cutoff(1)}`);
  await remove('mutes', sql`ends_at < ${cutoff(historyDays)}`);
  await remove('audit_log', sql`at < ${cutoff(historyDays)}`);
  for (const table of ['invitations', 'links', 'sign_in_tries']) await remove(table, sql`expires_at <= ${now}`);
  for (const table of ['sessions', 'verifications']) await remove(table, sql`expires_at <= ${iso(now)}::timestamptz`);
  // All resolutions together, so that they always agree.
  await remove('rollups', sql`start < ${floorTo(cutoff(historyDays), COARSEST)}`);
  await remove('gaps', sql`ended_at < ${cutoff(Math.max(heartbeatDays, historyDays))}`);

  await remove('senders', sql`last_heard_at < ${cutoff(Math.max(eventDays, LEAST_SENDER_DAYS))}`);
  await remove(
    'sender_hours',
    sql`start < (select last_heard_at from senders where id = sender) - ${RHYTHM_WINDOW}::bigint`,
  );
  for (const table of ['sender_rejections', 'agent_rejections'])
    await remove(table, sql`last_at < ${cutoff(Math.min(eventDays, MOST_REJECTION_DAYS))}`);
  await remove('releases', sql`first_seen_at < ${cutoff(Math.max(eventDays, historyDays))} and ${IS_UNNAMED}`);
  finish();
}

const countRow = z.object({ count: z.number() });

/** In small transactions, so that ingest is never held up for long. A row that is being written is left alone. */
async function deleteWhere(db: Db, name: string, condition: SQL): Promise<void> {
  const table = sql.identifier(name);
  for (let deleted = BATCH; deleted >= BATCH; ) {
    // The condition twice, since rows in different partitions may have the same `ctid`.
    const result = await row(
      db,
      countRow,
      sql`with gone as (
            delete from ${table} where (${condition}) and ctid = any(array(
              select ctid from ${table} where ${condition} limit ${BATCH} for update skip locked)) returning 1)
          select count(*) from gone`,
    );
    deleted = result.count;
  }
}
