import { sql } from 'drizzle-orm';
import { type Db, rows } from './sql';

/** Autovacuum's work for the embedded database, which has no background processes. */
export async function vacuumChangedTables(db: Db): Promise<void> {
  await db.execute(sql`select pg_stat_force_next_flush()`);
  const tables = await rows<{ name: string }>(
    db,
    sql`select relid::regclass::text as name from pg_stat_user_tables join pg_class on oid = relid
        where relkind = 'r' and greatest(n_dead_tup, n_mod_since_analyze) > 50 + 0.2 * reltuples`,
  );
  // One at a time, so that events get their turn in between.
  for (const { name } of tables) await db.execute(sql.raw(`vacuum (analyze) ${name}`));
}
