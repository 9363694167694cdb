import { sql } from 'drizzle-orm';
import { type Db, rows } from '@/db/sql';

/** Does what autovacuum would, which the embedded database lacks. A table at a time, so that writes get in between. */
export async function vacuumEmbedded(db: Db): Promise<void> {
  const tables = await rows<{ name: string; is_partition: boolean }>(
    db,
    sql`select relname::text as name, relispartition as is_partition from pg_class
        where relkind = 'r' and relnamespace = current_schema()::regnamespace
          and pg_relation_size(oid) > (relpages * 1.1 + 8) * current_setting('block_size')::int`,
  );
  // Rows of a partition are never changed, so it needs only fresh statistics.
  for (const { name, is_partition } of tables) {
    await db.execute(sql`${sql.raw(is_partition ? 'analyze' : 'vacuum (analyze)')} ${sql.identifier(name)}`);
  }
}
