import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, row } from './sql';

/** Work that replicas must not do at once. Each lock ends with its transaction, so it suits PgBouncer. */
type Work =
  | 'migrations'
  | 'partitions'
  | 'senders'
  | 'failedInvocations'
  | 'incidents'
  | 'agents'
  | 'alerts'
  | 'messages'
  | 'team'
  | 'encryption'
  | 'regroup'
  | 'packing'
  | 'groups'
  | 'newAgents'
  | 'mutes'
  | 'spans'
  | 'outageDays'
  | 'audit';

const lockOf = (work: Work): SQL => sql`hashtext(${`rollcall_${work}`})`;

export async function takeLock(tx: Db, work: Work): Promise<void> {
  await tx.execute(sql`select from pg_advisory_xact_lock(${lockOf(work)})`);
}

/** Any number may hold this together, but none while another holds `takeLock`. */
export async function shareLock(tx: Db, work: Work): Promise<void> {
  await tx.execute(sql`select from pg_advisory_xact_lock_shared(${lockOf(work)})`);
}

const lockRow = z.object({ ours: z.boolean() });

/** Runs a transaction, unless another replica is at the same work: that one sees all that this one would. */
export async function ifUnlocked(db: Db, work: Work, run: (tx: Db) => Promise<void>): Promise<void> {
  await db.transaction(async (tx) => {
    const { ours } = await row(tx, lockRow, sql`select pg_try_advisory_xact_lock(${lockOf(work)}) as ours`);
    if (ours) await run(tx);
  });
}
