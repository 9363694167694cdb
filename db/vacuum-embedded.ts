import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { checkpoint } from './embedded-copy';
import { type Db, rows } from './sql';

const tableRow = z.object({ name: z.string(), is_littered: z.boolean(), is_stale: z.boolean() });

/**
 * Does the work of autovacuum and the checkpointer, both of which the embedded database lacks.
 * A table at a time, so that writes get in between.
 */
export async function vacuumEmbedded(db: Db, folder: string): Promise<void> {
  await db.execute(sql`select pg_stat_force_next_flush()`);
  // The catalog too, which churns with partitions and statistics. Old rows must be frozen before transaction ids wrap.
  const tables = await rows(
    db,
    tableRow,
    sql`select relid::regclass::text as name,
          n_dead_tup > 200 + reltuples * 0.1 and array_position(reloptions, 'autovacuum_enabled=false') is null
            or age(relfrozenxid) > current_setting('vacuum_freeze_table_age')::int as is_littered,
          schemaname = current_schema() and n_mod_since_analyze > 200 + reltuples * 0.1
            and (n_live_tup > reltuples * 1.5 or coalesce(last_analyze < now() - interval '1 hour', true)) as is_stale
        from pg_stat_all_tables join pg_class on oid = relid where relkind in ('r', 't')`,
  );
  for (const { name, is_littered, is_stale } of tables) {
    if (is_littered) await db.execute(sql.raw(`vacuum ${name}`));
    if (is_stale) await db.execute(sql.raw(`analyze ${name}`));
  }
  // Nothing else frees the write-ahead log before the database is closed.
  await checkpoint(db, folder);
}
