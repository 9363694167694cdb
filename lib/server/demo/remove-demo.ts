import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, gte, sql } from 'drizzle-orm';
import { takeLock } from '@/db/locks';
import { keys } from '@/db/schema/auth';
import { incidents, sweep } from '@/db/schema/incidents';
import { agents } from '@/db/schema/liveness';
import { channels } from '@/db/schema/notifications';
import type { Db } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { removeDemoAccess } from '@/lib/access/auth/demo';
import { blocksOf } from '@/lib/agents/liveness/packs';

/** A server trusts a key for a second after it last looked, and may have a request of it queued. */
const LAST_EVENTS_MS = 2000;

const BY_AGENT = ['signals', 'profiles', 'checkpoints', 'raw_outages', 'raw_spans'];
const BY_ENV = [
  'outages',
  'outage_days',
  'outage_changes',
  'spans',
  'span_rollups',
  'metric_windows',
  'events',
  'rollups',
  'agents',
  'groups',
  'group_moves',
  'senders',
  'release_intervals',
  'incidents',
  'repeating_mutes',
  'mutes',
  'thresholds',
  'failure_groups',
  'failed_invocations',
  'occurrences',
  'releases',
  'needs',
  'recovery_lists',
  'reports',
];

/** Deletes the demo's data and keys, which ends its live fleet on whichever replica that runs. */
export async function clearDemo(db: Db): Promise<void> {
  const revoked = await db.delete(keys).where(eq(keys.env, DEMO_ENV)).returning({ id: keys.id });
  if (revoked.length > 0) await sleep(LAST_EVENTS_MS);
  await db.transaction(async (tx) => {
    await takeLock(tx, 'packing');
    const locked = await tx
      .select({ id: agents.id })
      .from(agents)
      .where(eq(agents.env, DEMO_ENV))
      .orderBy(agents.id)
      .for('update');
    for (const table of locked.length > 0 ? BY_AGENT : []) {
      await tx.execute(
        sql`delete from ${sql.identifier(table)} where agent = any(array(select id from agents where env = ${DEMO_ENV}))`,
      );
    }
    // What shares a pack with other agents cannot be read without its own, and goes with its day.
    await tx.execute(sql`delete from packs using ${blocksOf(sql`array(select id from agents where env = ${DEMO_ENV})`)} demo
      where packs.block = demo.block and members & ~wanted = 0`);
    for (const table of BY_ENV) await tx.execute(sql`delete from ${sql.identifier(table)} where env = ${DEMO_ENV}`);
    await tx.delete(channels).where(eq(channels.environment, DEMO_ENV));
  });
}

/** History is stored oldest first, so meanwhile agents look lost that are not. The incidents that are real open again. */
export async function clearAgentIncidents(db: Db, since: number): Promise<void> {
  await db.transaction(async (tx) => {
    await takeLock(tx, 'incidents');
    await tx
      .delete(incidents)
      .where(and(eq(incidents.env, DEMO_ENV), eq(incidents.kind, 'agents'), gte(incidents.openedAt, since)));
    await tx.delete(sweep);
  });
}

export async function removeDemo(db: Db): Promise<void> {
  await clearDemo(db);
  await removeDemoAccess(db);
}
