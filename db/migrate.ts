import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import { z } from 'zod';
import { takeLock } from './locks';
import { type Db, hasRows, rows } from './sql';

// Through `..`, so that the path also holds from the bundle in dist/.
export const MIGRATIONS_FOLDER = fileURLToPath(new URL('../db/migrations', import.meta.url));
export const MIGRATIONS_TABLE = 'rollcall_migrations';

export type Migration = MigrationMeta;

export const readMigrations = (migrationsFolder = MIGRATIONS_FOLDER): Migration[] =>
  readMigrationFiles({ migrationsFolder });

export const knowsAll = (known: readonly Migration[], ids: readonly number[]): boolean =>
  ids.every((id) => known.some(({ folderMillis }) => folderMillis === id));

/** Git may check a file out with either line end, and the stored hash is of the file as it was then. */
function hasHash({ sql: statements }: Migration, hash: string): boolean {
  const lines = statements.join('--> statement-breakpoint').split(/\r?\n/);
  return ['\n', '\r\n'].some((end) => createHash('sha256').update(lines.join(end)).digest('hex') === hash);
}

const migrationRow = z.object({ id: z.number(), hash: z.string() });

async function readApplied(db: Db): Promise<z.infer<typeof migrationRow>[]> {
  const isMigrated = await hasRows(
    db,
    sql`select from pg_tables where schemaname = current_schema() and tablename = ${MIGRATIONS_TABLE}`,
  );
  return isMigrated ? rows(db, migrationRow, sql`select id, hash from rollcall_migrations order by id`) : [];
}

/** The ids of the migrations that the database has had, oldest first. Changes nothing. */
export const listApplied = async (db: Db): Promise<number[]> => (await readApplied(db)).map(({ id }) => id);

/** The same, but refuses a database that had a migration which this version lacks, or has in another form. */
export async function checkApplied(db: Db, known: readonly Migration[]): Promise<number[]> {
  const applied = await readApplied(db);
  const ids = applied.map(({ id }) => id);
  if (!knowsAll(known, ids)) {
    throw new Error('a newer version of Rollcall has migrated this database. Nothing was changed. Use that version');
  }
  const changed = known.findIndex((migration) =>
    applied.some(
      ({ id, hash }) => id === migration.folderMillis && hash !== migration.hash && !hasHash(migration, hash),
    ),
  );
  if (changed >= 0) {
    throw new Error(
      `migration ${String(changed).padStart(4, '0')} in db/migrations is not the one that this database had. Nothing was changed. Undo any edit to that file, or use the version of Rollcall that migrated the database`,
    );
  }
  return ids;
}

/** Applies what is missing, all or nothing. Drizzle's own migrator takes no lock and accepts a newer database. */
export async function migrate(db: Db, known: readonly Migration[] = readMigrations()): Promise<void> {
  await db.transaction(async (tx) => {
    await takeLock(tx, 'migrations');
    const applied = await checkApplied(tx, known);
    await tx.execute(sql`create table if not exists rollcall_migrations (id bigint primary key, hash text not null)`);
    for (const { sql: statements, folderMillis, hash } of known) {
      if (applied.includes(folderMillis)) continue;
      for (const statement of statements) await tx.execute(sql.raw(statement));
      await tx.execute(sql`insert into rollcall_migrations values (${folderMillis}, ${hash})`);
    }
  });
}
