import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { checkApplied, listApplied, type Migration } from '@/db/migrate';
import { listDays, type PartitionedTable } from '@/db/partitions';
import { type Db, rows } from '@/db/sql';
import { iso } from '@/lib/core/time';
import manifest from '@/package.json' with { type: 'json' };
import { listSequences, listTables, prepareSession, type Table } from './catalog';
import type { Batch, Header } from './format';
import { writeBackupFile } from './write-file';

const ROWS_A_FETCH = 1000;
const CHARACTERS_A_BATCH = 1_000_000;

const fetchedRow = z.object({ row: z.string() });

async function* readBatches(tx: Db, tables: readonly Table[]): AsyncGenerator<Batch> {
  for (const { name: table, path } of tables) {
    await tx.execute(sql.raw(`declare backup no scroll cursor for select (t.*)::text as row from ${path} t`));
    let batch: string[] = [];
    let characters = 0;
    for (let fetched = ROWS_A_FETCH; fetched === ROWS_A_FETCH; ) {
      const found = await rows(tx, fetchedRow, sql.raw(`fetch ${ROWS_A_FETCH} from backup`));
      fetched = found.length;
      for (const { row } of found) {
        batch.push(row);
        characters += row.length;
        if (characters < CHARACTERS_A_BATCH) continue;
        yield { table, rows: batch };
        batch = [];
        characters = 0;
      }
    }
    if (batch.length > 0) yield { table, rows: batch };
    await tx.execute(sql`close backup`);
  }
}

async function describe(tx: Db, tables: readonly Table[], migrations: number[], now: number): Promise<Header> {
  const described: Header['tables'] = [];
  for (const { name, columns, partitioned } of tables) {
    const days = partitioned ? await listDays(tx, name as PartitionedTable) : [];
    described.push({ name, columns, days });
  }
  const sequences = (await listSequences(tx)).map(({ name, value }) => ({ name, value }));
  return { version: manifest.version, taken_at: iso(now), migrations, tables: described, sequences };
}

/** Saves the database as it is at one moment, while others go on writing. Returns the number of rows. */
export async function backUp(
  db: Db,
  file: string,
  { known, now, signal }: { known: readonly Migration[]; now: number; signal?: AbortSignal },
): Promise<number> {
  const migrations = await checkApplied(db, known);
  const tables = await listTables(db);
  if (migrations.length === 0) throw new Error('Rollcall has never run on this database');
  return db.transaction(
    async (tx) => {
      // Ahead of the first query, which takes the snapshot: a partition dropped after it would be missing from it.
      await tx.execute(sql.raw(`lock table ${tables.map(({ path }) => path).join(', ')} in access share mode`));
      await prepareSession(tx);
      if ((await listApplied(tx)).length !== migrations.length)
        throw new Error('the database was being migrated. Try again');
      return writeBackupFile(file, await describe(tx, tables, migrations, now), readBatches(tx, tables), signal);
    },
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );
}
