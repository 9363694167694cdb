import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { sqlState } from './errors';
import { takeLock } from './locks';
import { horizons } from './schema/events';
import { type Db, rows } from './sql';

export type PartitionedTable = 'signals' | 'packs' | 'events';
/** What is removed oldest first. */
type Trimmed = PartitionedTable | 'identities' | 'spans';

const DAY = 86_400_000;
const LOCK_NOT_AVAILABLE = '55P03';

export const partitionName = (table: PartitionedTable, day: number): string =>
  `${table}_${new Date(day).toISOString().slice(0, 10).replaceAll('-', '_')}`;

/** A statement gave up waiting for a lock. */
export const isHeld = (error: unknown): boolean => sqlState(error) === LOCK_NOT_AVAILABLE;

const partitionRow = z.object({ name: z.string() });

/** The first moment of each day that has a partition, oldest first. Partitions of other kinds come from migrations. */
export async function listDays(db: Db, table: PartitionedTable): Promise<number[]> {
  const found = await rows(
    db,
    partitionRow,
    sql`select c.relname::text as name from pg_inherits i join pg_class c on c.oid = i.inhrelid
        where i.inhparent = ${table}::text::regclass and c.relname ~ '_[0-9]{4}_[0-9]{2}_[0-9]{2}$' order by 1`,
  );
  return found.map(({ name }) => Date.parse(name.slice(-10).replaceAll('_', '-')));
}

export async function createPartitions(db: Db, table: PartitionedTable, days: readonly number[]): Promise<void> {
  await db.transaction(async (tx) => {
    await takeLock(tx, 'partitions');
    const existing = new Set(await listDays(tx, table));
    for (const day of days.filter((wanted) => !existing.has(wanted))) {
      const name = partitionName(table, day);
      // Attaching takes a weaker lock than `partition of`, so reads and writes go on meanwhile.
      await tx.execute(sql.raw(`create table ${name} (like ${table})`));
      await tx.execute(
        sql.raw(`alter table ${table} attach partition ${name} for values from (${day}) to (${day + DAY})`),
      );
    }
  });
}

async function dropDay(db: Db, table: PartitionedTable, day: number): Promise<void> {
  await db.transaction(async (tx) => {
    // Writers queue behind a waiting drop, so it must not wait long.
    await tx.execute(sql`set local lock_timeout = '500ms'`);
    await tx.execute(sql.raw(`drop table if exists ${partitionName(table, day)}`));
    await moveHorizon(tx, table, day + DAY);
  });
}

/**
 * Drops the days that end by `cutoff`, and moves the table's horizon past them.
 * A table that is held, as by a backup, is left for the next round; that is a fault only once a drop is a day late.
 */
export async function dropPartitions(db: Db, table: PartitionedTable, cutoff: number): Promise<void> {
  for (const day of (await listDays(db, table)).filter((start) => start + DAY <= cutoff)) {
    try {
      await dropDay(db, table, day);
    } catch (error) {
      if (isHeld(error) && day + 2 * DAY > cutoff) return;
      throw error;
    }
  }
}

/** The time before which the table's rows are gone; 0 while it has lost none. */
export async function readHorizon(db: Db, table: Trimmed): Promise<number> {
  const [found] = await db.select().from(horizons).where(eq(horizons.name, table));
  return found?.droppedBefore ?? 0;
}

export async function moveHorizon(tx: Db, table: Trimmed, to: number): Promise<void> {
  await tx.execute(sql`insert into horizons (name, dropped_before) values (${table}, ${to})
    on conflict (name) do update set dropped_before = greatest(horizons.dropped_before, excluded.dropped_before)`);
}
