import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { type Db, rows } from './sql';

// Through `..`, so that the path also holds from the bundle in dist/.
export const MIGRATIONS_FOLDER = fileURLToPath(new URL('../db/migrations', import.meta.url));

/** Applies what is missing, all or nothing. Drizzle's own migrator takes no lock and accepts a newer database. */
export async function migrate(db: Db): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: MIGRATIONS_FOLDER });
  await db.transaction(async (tx) => {
    // Replicas that start together take turns. The lock ends with the transaction, so it suits PgBouncer.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('rollcall_migrations'))`);
    await tx.execute(sql`create table if not exists rollcall_migrations (id bigint primary key, hash text not null)`);
    const applied = (await rows<{ id: number }>(tx, sql`select id from rollcall_migrations`)).map(({ id }) => id);
    if (applied.some((id) => !known.some(({ folderMillis }) => folderMillis === id))) {
      throw new Error('a newer version of Rollcall has migrated it. Nothing was changed; run that version');
    }
    for (const { sql: statements, folderMillis, hash } of known) {
      if (applied.includes(folderMillis)) continue;
      for (const statement of statements) await tx.execute(sql.raw(statement));
      await tx.execute(sql`insert into rollcall_migrations values (${folderMillis}, ${hash})`);
    }
  });
}
