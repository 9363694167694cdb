import { sql } from 'drizzle-orm';
import { type Db, rows } from './sql';

export type PartitionedTable = 'signals' | 'events';

const DAY = 86_400_000;
const PARTITION_LOCK = 7_265_002;

const nameOf = (table: PartitionedTable, day: number): string =>
  `${table}_${new Date(day).toISOString().slice(0, 10).replaceAll('-', '_')}`;

/** The first moment of each day that has a partition, oldest first. */
async function listDays(db: Db, table: PartitionedTable): Promise<number[]> {
  const found = await rows<{ name: string }>(
    db,
    sql`select c.relname::text as name from pg_inherits i join pg_class c on c.oid = i.inhrelid
        where i.inhparent = ${table}::text::regclass order by 1`,
  );
  return found.map(({ name }) => Date.parse(name.slice(-10).replaceAll('_', '-')));
}

export async function createPartitions(db: Db, table: PartitionedTable, days: readonly number[]): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${PARTITION_LOCK})`);
    const existing = new Set(await listDays(tx, table));
    for (const day of days.filter((wanted) => !existing.has(wanted))) {
      const name = nameOf(table, day);
      // Attaching takes a weaker lock than `partition of`, so reads and writes go on meanwhile.
      await tx.execute(sql.raw(`create table ${name} (like ${table})`));
      await tx.execute(
        sql.raw(`alter table ${table} attach partition ${name} for values from (${day}) to (${day + DAY})`),
      );
    }
  });
}

/** Drops the days that end by `cutoff`, and moves the table's horizon past them. */
export async function dropPartitions(db: Db, table: PartitionedTable, cutoff: number): Promise<void> {
  for (const day of (await listDays(db, table)).filter((start) => start + DAY <= cutoff)) {
    await db.transaction(async (tx) => {
      // Writers queue behind a waiting drop, so it gives way and is tried again in the next round.
      await tx.execute(sql`set local lock_timeout = '500ms'`);
      await tx.execute(sql.raw(`drop table if exists ${nameOf(table, day)}`));
      await tx.execute(sql`insert into horizons (name, dropped_before) values (${table}, ${day + DAY})
        on conflict (name) do update set dropped_before = greatest(horizons.dropped_before, excluded.dropped_before)`);
    });
  }
}

/** The time before which the table's rows are gone; 0 while it has lost none. */
export async function readHorizon(db: Db, table: PartitionedTable): Promise<number> {
  const [found] = await rows<{ time: number }>(
    db,
    sql`select dropped_before as time from horizons where name = ${table}`,
  );
  return found?.time ?? 0;
}
