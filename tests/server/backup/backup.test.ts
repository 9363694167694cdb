import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { MIGRATIONS_FOLDER, migrate, readMigrations } from '@/db/migrate';
import { type Database, openDatabase, openUnmigrated, type Place } from '@/db/open';
import type { Db } from '@/db/sql';
import { agentsQuery, listAgents } from '@/lib/agents/liveness/list-agents';
import { listOutages, outagesQuery } from '@/lib/agents/liveness/list-outages';
import { noteSilences } from '@/lib/agents/liveness/note-silences';
import { observe } from '@/lib/agents/liveness/observe';
import { readRecovery, recoveryQuery } from '@/lib/analysis/recovery/read-recovery';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { HOUR } from '@/lib/core/time';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { ingest } from '@/lib/ingest/ingest';
import { createWriteQueue } from '@/lib/ingest/queue/write-queue';
import { backUp } from '@/lib/server/backup/back-up';
import { prepareSession } from '@/lib/server/backup/catalog';
import { backupCommand, restoreCommand } from '@/lib/server/backup/commands';
import { checkBackup, restore } from '@/lib/server/backup/restore';
import { pathOf } from '@/lib/web/receive';
import { type Driver, describeDrivers, freshPlace, scratchFolder } from '@/tests/support/databases';
import { beat } from '@/tests/support/fleet';
import { packAll } from '@/tests/support/packing';
import { rows } from '@/tests/support/rows';
import { contentsOf, fillEveryTable, HISTORY } from './contents';

const known = readMigrations();
const newFile = () => join(scratchFolder(), 'backup.gz');

async function openForTest(place: Place): Promise<Db> {
  const { db, close } = await openUnmigrated(place);
  onTestFinished(close);
  return db;
}

const mainReads = async (db: Db, env: string, now: number) => ({
  agents: await listAgents(db, env, agentsQuery.parse({}), now),
  outages: await listOutages(db, env, outagesQuery.parse({}), now),
  events: await listEvents(db, env, eventsQuery.parse({ from: '2026-01-01T00:00:00Z' }), now),
  recovery: await readRecovery(db, env, recoveryQuery.parse({}), now),
});

const load = async (db: Db, file: string, migrations = known) =>
  restore(db, file, await checkBackup(file, migrations), migrations);

/** Today's migrations and a made-up later one. */
function withLaterMigration(statements: string) {
  const folder = scratchFolder();
  cpSync(MIGRATIONS_FOLDER, folder, { recursive: true });
  const journal = JSON.parse(readFileSync(join(folder, 'meta/_journal.json'), 'utf8'));
  journal.entries.push({ ...journal.entries.at(-1), when: 9_999_999_999_999, tag: 'later' });
  writeFileSync(join(folder, 'meta/_journal.json'), JSON.stringify(journal));
  writeFileSync(join(folder, 'later.sql'), statements);
  return readMigrations(folder);
}

describeDrivers('a backup', (driver) => {
  let place: Place;
  let source: Database;
  let fleet: Awaited<ReturnType<typeof fillEveryTable>>;
  let saved: Awaited<ReturnType<typeof contentsOf>>;
  let file: string;
  beforeAll(async () => {
    place = await freshPlace(driver);
    source = await openDatabase(place);
    fleet = await fillEveryTable(source.db);
    saved = await contentsOf(source.db);
    file = newFile();
    await backUp(source.db, file, { known, now: fleet.now() });
  });
  afterAll(() => source.close());

  function edited(edit: (text: string) => string): string {
    const copy = newFile();
    writeFileSync(copy, gzipSync(edit(gunzipSync(readFileSync(file)).toString())));
    return copy;
  }

  const targets: Driver[] = driver === 'PGlite' && inject('postgresUrl') ? ['PGlite', 'PostgreSQL'] : [driver];
  test.each(targets)('comes back whole on %s, after a restore that failed left no trace, and goes on', async (kind) => {
    const db = await openForTest(await freshPlace(kind));
    const empty = await contentsOf(db);
    await expect(load(db, file, withLaterMigration('select 1 / 0'))).rejects.toThrow();
    expect(await contentsOf(db)).toEqual(empty);

    await load(db, file);
    expect(await contentsOf(db)).toEqual(saved);
    const before = await mainReads(source.db, fleet.env, fleet.now());
    expect(await mainReads(db, fleet.env, fleet.now())).toEqual(before);
    await expect(load(db, file)).rejects.toThrow('the database already contains data');
    expect(await contentsOf(db)).toEqual(saved);

    await packAll({ ...fleet, db });
    expect(await rows(db, sql`select from signals_2026_03_09`)).toEqual([]);
    expect((await mainReads(db, fleet.env, fleet.now())).events).toEqual(before.events);

    const time = fleet.now() + HOUR;
    await observe(db, time);
    await noteSilences(db, time);
    const after = await mainReads(db, fleet.env, time);
    expect(after.outages.outages.map(({ started_at }) => started_at)).toEqual(
      before.outages.outages.map(({ started_at }) => started_at),
    );
    expect(after.agents.agents.find(({ agent_id }) => agent_id === 'scout')?.state).not.toBe('silent');
    expect([...(await rows(db, sql`select started_at from gaps where ended_at = ${time}`))]).toEqual([
      { started_at: fleet.now() },
    ]);

    const runtime = { ...fleet, db, now: () => time };
    const body = Buffer.from(JSON.stringify([...HISTORY, beat(3600, { agent_id: 'newcomer' })]));
    const arrival = { env: fleet.env, keyId: 'key', endpoint: pathOf(eventsFormat), time };
    expect(
      await ingest(
        { ...runtime, writeQueue: createWriteQueue(runtime) },
        eventsFormat.decode(body, undefined),
        arrival,
      ),
    ).toMatchObject({
      accepted: 1,
      duplicates: HISTORY.length,
    });
  });

  test('is for its owner only, never overwrites, and leaves nothing behind when stopped', async () => {
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const bytes = readFileSync(file);
    await expect(backupCommand(place, file)).rejects.toThrow('already exists');
    await expect(backUp(source.db, file, { known, now: 0 })).rejects.toThrow('already exists');
    await expect(backUp(source.db, `${file}2`, { known, now: 0, signal: AbortSignal.abort() })).rejects.toThrow(
      'aborted',
    );
    expect(readFileSync(file)).toEqual(bytes);
    expect(readdirSync(join(file, '..'))).toEqual(['backup.gz']);
  });

  if (driver === 'PGlite')
    describe('by the commands', () => {
      test('is refused where there is no database', async () => {
        const dataDir = join(scratchFolder(), 'none');
        await expect(backupCommand({ dataDir }, newFile())).rejects.toThrow(`there is no database in ${dataDir}`);
        await expect(backupCommand(place, join(dataDir, 'file'))).rejects.toThrow('its folder does not exist');
        await expect(backupCommand(place, undefined)).rejects.toThrow('Specify the file');
        expect(existsSync(dataDir)).toBe(false);
      });

      test('is refused, with no folder made, if it is cut short, damaged, foreign or newer', async () => {
        const bytes = readFileSync(file);
        const holding = (content: Buffer | string) => {
          const copy = newFile();
          writeFileSync(copy, content);
          return copy;
        };
        const flipped = (index: number) =>
          holding(Buffer.from(bytes.map((byte, n) => (n === index ? byte ^ 1 : byte))));
        const cases = [
          [newFile(), 'there is no such file'],
          [scratchFolder(), 'the path is not a regular file'],
          [holding(''), 'the file is empty'],
          [holding('-- PostgreSQL database dump\n'), 'the file is not a Rollcall backup'],
          [holding(gzipSync('{"event":"heartbeat"}\n')), 'the file is not a Rollcall backup'],
          [holding(bytes.subarray(0, bytes.length >> 1)), 'the file is incomplete'],
          [holding(bytes.subarray(0, -1)), 'the file is incomplete'],
          [edited((text) => text.replace(/.*\n$/, '')), 'the file is incomplete'],
          [flipped(bytes.length - 6), 'the file is damaged'],
          [edited((text) => text.replace(/\{"table":"keys".*\n/, '')), 'the file is damaged'],
          [edited((text) => text + text), 'the file is damaged'],
          [edited((text) => text.replace('"days":[1', '"days":["0); --",1')), 'the file is damaged'],
          [edited((text) => text.replace('backup 1', 'backup 2')), 'a newer version of Rollcall made this backup'],
          [
            edited((text) => text.replace('"migrations":[', '"migrations":[9999999999999,')),
            'a newer version of Rollcall',
          ],
        ];
        const dataDir = join(scratchFolder(), 'none');
        for (const [bad, message] of cases) {
          await expect(restoreCommand({ dataDir }, bad)).rejects.toThrow(
            new RegExp(`: ${message}.*Nothing was changed`),
          );
        }
        expect(existsSync(dataDir)).toBe(false);
      });
    });

  if (driver === 'PostgreSQL')
    describe('across versions and under load', () => {
      const later = withLaterMigration(`
      alter table keys rename name to title;
      create table notes (id serial primary key, text text, size int generated always as (length(text)) stored);
      insert into notes (text) select title from keys`);

      test('is migrated by a later version, whose own backups have its new table', async () => {
        const db = await openForTest(await freshPlace(driver));
        await load(db, file, later);
        const migrated = await contentsOf(db);
        expect(migrated.tables.notes).toEqual(['{"id":1,"text":"Fleet","size":5}']);
        expect(migrated.tables.signals).toEqual(saved.tables.signals);

        const second = newFile();
        await expect(backUp(db, second, { known, now: 0 })).rejects.toThrow(/a newer version .* Use that version/);
        await backUp(db, second, { known: later, now: 0 });
        const other = await openForTest(await freshPlace(driver));
        await load(other, second, later);
        expect(await contentsOf(other)).toEqual(migrated);
      });

      test('is refused by empty tables of a later version', async () => {
        const db = await openForTest(await freshPlace(driver));
        await migrate(db, later);
        await expect(load(db, file, later)).rejects.toThrow('the tables of a later version');
      });

      test('never has its names run as SQL', async () => {
        const db = await openForTest(await freshPlace(driver));
        const name = 'x"; drop table keys; --';
        const quoted = JSON.stringify(name);
        const column = edited((text) => text.replace('"prefix"', quoted));
        await expect(load(db, column)).rejects.toThrow('its table "keys" is missing, or has different columns');
        const table = edited((text) =>
          text
            .replace('"tables":[', `"tables":[{"name":${quoted},"columns":[],"days":[0]},`)
            .replace('"sequences":[', `"sequences":[{"name":${quoted},"value":1},`)
            .replace('{"table":', `{"table":${quoted},"rows":[]}\n{"table":`),
        );
        expect((await load(db, table)).leftOut).toEqual([name]);
        expect(await contentsOf(db)).toEqual(saved);
      });

      test('lifts the time limits that the server sets', async () => {
        const databaseUrl = `${place.databaseUrl}?idle_in_transaction_session_timeout=9s&statement_timeout=9s`;
        const db = await openForTest({ ...place, databaseUrl });
        const limits = sql`select from pg_settings where name like '%\\_timeout' and setting = '9000'`;
        expect(await rows(db, limits)).toHaveLength(2);
        expect(await db.transaction((tx) => prepareSession(tx).then(() => rows(tx, limits)))).toHaveLength(0);
      });

      test('is of one moment, though writes go on', async () => {
        const db = await openForTest(place);
        let writing = true;
        const writer = (async () => {
          for (let n = 0; writing; n++) {
            await source.db.execute(
              sql`with first as (insert into gaps values (${n}, 0)) insert into sign_in_tries values (${`s${n}`}, 1, 0)`,
            );
          }
        })();
        const live = newFile();
        await vi.waitUntil(async () => (await rows(source.db, sql`select from gaps`)).length > 1, 60_000);
        await backUp(db, live, { known, now: 0 }).finally(() => {
          writing = false;
        });
        await writer;
        const target = await openForTest(await freshPlace(driver));
        await load(target, live);
        const { gaps, sign_in_tries } = (await contentsOf(target)).tables;
        expect(gaps.length).toBeGreaterThan(1);
        expect(sign_in_tries).toHaveLength(gaps.length);
      });
    });
});
