import { sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import { createKey } from '@/lib/access/auth/keys';
import { beat, beats, openFleet, operation, reconnect, retry, T0 } from '@/tests/support/fleet';
import { packAll } from '@/tests/support/packing';
import { rows } from '@/tests/support/rows';

const AWKWARD = 'a "quoted", (bracketed) {braced} back\\slash \\N\ttab\nline \u2028 é 🙂';

/** Found apart from the code under test. */
async function tableNames(db: Db): Promise<string[]> {
  const found = await rows(
    db,
    sql`select tablename::text as name from pg_tables where schemaname = 'public' order by tablename collate "C"`,
  );
  return found.map(({ name }) => name);
}

/** Every row of every table and partition, and where each sequence stands. */
export async function contentsOf(db: Db) {
  const tables: Record<string, string[]> = {};
  await db.transaction(async (tx) => {
    await tx.execute(sql`set local timezone = 'UTC'`);
    for (const name of await tableNames(tx)) {
      const found = await rows(tx, sql`select to_json(t.*)::text as row from ${sql.identifier(name)} t`);
      tables[name] = found.map(({ row }) => row).sort();
    }
  });
  const list = async (query: string) => (await rows(db, sql.raw(query))).map(({ line }) => line).sort();
  return {
    tables,
    sequences: await list(`select concat(sequencename, ' ', last_value) as line from pg_sequences`),
    indexes: await list(`select indexname::text as line from pg_indexes where schemaname = 'public'`),
    foreignKeys: await list(
      `select conname || pg_get_constraintdef(oid) as line from pg_constraint where contype = 'f'`,
    ),
  };
}

const SAMPLES: Record<string, unknown> = {
  text: AWKWARD,
  'text[]': [AWKWARD],
  bigint: T0,
  integer: 1,
  boolean: true,
  jsonb: { text: AWKWARD, nothing: null },
  uuid: '00000000-0000-4000-8000-000000000000',
  'timestamp with time zone': '2026-03-10T12:00:00.123456Z',
};

/** Gives each empty table one row, made from its columns' types, so that a new table needs no word here. */
async function fillTheRest(db: Db): Promise<void> {
  let waiting = await tableNames(db);
  // A table that refers to an empty one fails, and is tried again after it.
  for (let round = 0; round < 4; round++) {
    const failed: string[] = [];
    for (const name of waiting) {
      const table = sql.identifier(name);
      if ((await rows(db, sql`select from ${table} limit 1`)).length > 0) continue;
      const columns = await rows(
        db,
        sql`select attname::text as column, atttypid::regtype::text as type,
              (select confrelid::regclass::text from pg_constraint
               where contype = 'f' and conrelid = attrelid and conkey = array[attnum]) as parent
            from pg_attribute where attrelid = ${name}::text::regclass and attnum > 0 and not attisdropped
              and pg_get_serial_sequence(${name}::text, attname) is null`,
      );
      const values: Record<string, unknown> = {};
      for (const { column, type, parent } of columns) {
        const found = parent && (await rows(db, sql.raw(`select min(id) as id from ${parent}`)));
        values[column] = found ? found[0].id : SAMPLES[type];
      }
      const row = JSON.stringify(values);
      const list = sql.raw(columns.map(({ column }) => `"${column}"`).join());
      await db
        .execute(
          sql`insert into ${table} (${list}) select ${list} from json_populate_record(null::${table}, ${row}::text::json)`,
        )
        .catch(() => failed.push(name));
    }
    waiting = failed;
  }
  if (waiting.length > 0) throw new Error(`No sample row fits ${waiting}.`);
}

export const HISTORY = [
  beat(-90_000),
  ...beats(-600, 0, { release: '1.0.0', labels: { note: AWKWARD } }),
  beat(-300, { agent_id: 'lost' }),
  reconnect(-290, 'gave_up', { agent_id: 'lost' }),
  retry(-90_000, true),
  retry(-20, false, { release: '0.9.0' }),
  operation(-10, 'error', { error: { name: 'Error', message: AWKWARD } }),
];

/** A short history through the real ingest path, and a row in every table that it leaves empty. */
export async function fillEveryTable(db: Db) {
  const fleet = await openFleet(db);
  const { rejected } = await fleet.send(HISTORY);
  if (rejected.length > 0) throw new Error(JSON.stringify(rejected));
  await fleet.group({ match: { labels: { note: AWKWARD } }, owner: 'search' });
  await fleet.runUntil(1);
  await fleet.senders();
  const { key } = await createKey(db, { name: 'Fleet', kind: 'ingest', env: fleet.env }, T0);
  await packAll(fleet);
  await fleet.send(beat(-89_970));
  await fillTheRest(db);
  return { ...fleet, key };
}
