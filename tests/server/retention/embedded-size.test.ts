import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { maintain } from '@/db/drivers';
import { type Database, openDatabase } from '@/db/open';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { freshPlace } from '@/tests/support/databases';
import { beat, openFleet } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

const DAY = 86_400;
const AGENTS = 300;

let dataDir: string;
let database: Database;
beforeAll(async () => {
  ({ dataDir } = await freshPlace('PGlite'));
  database = await openDatabase({ dataDir });
});
afterAll(() => database.close());

function sizes() {
  const size = { data: 0, log: 0 };
  for (const file of readdirSync(dataDir, { recursive: true, encoding: 'utf8' })) {
    size[file.includes('pg_wal') ? 'log' : 'data'] += statSync(join(dataDir, file)).size;
  }
  return size;
}

test('the embedded folder stops growing under regular heartbeats, but only if it is vacuumed', async () => {
  const fleet = await openFleet(database.db);
  let day = 0;
  async function growthOver(days: number, vacuum: boolean) {
    const before = sizes();
    for (const last = day + days; day < last; day++) {
      await fleet.runUntil(day * DAY);
      await fleet.send(
        Array.from({ length: AGENTS }, (_, n) => beat(day * DAY, { agent_id: `a${n}`, interval_ms: DAY * 1000 })),
      );
      // Stands for the traffic that would fill a 16 MB file of the log.
      await fleet.db.execute(sql`select pg_switch_wal()`);
      await applyRetention(fleet.db, { heartbeatDays: 1, eventDays: 1, historyDays: 1 }, fleet.now());
      if (vacuum) await maintain(fleet.db);
    }
    const after = sizes();
    return { data: after.data - before.data, log: after.log - before.log };
  }

  await growthOver(7, true);
  const tended = await growthOver(4, true);
  const neglected = await growthOver(4, false);
  expect(tended.log).toBeLessThanOrEqual(0);
  expect(tended.data).toBeLessThan(200_000);
  expect(neglected.log).toBeGreaterThan(0);
  expect(neglected.data).toBeGreaterThan(400_000);
  expect((await fleet.agents()).counts.online).toBe(AGENTS);
});

test('rows that never change are frozen before transaction ids wrap', async () => {
  const { db } = database;
  const [{ xid }] = await rows(db, sql`select pg_current_xact_id()::text as xid`);
  const unfrozen = sql`select from pg_class where relkind in ('r', 't') and age(relfrozenxid) > age(${xid}::text::xid)`;
  expect((await rows(db, unfrozen)).length).toBeGreaterThan(0);
  await db.execute(sql`set vacuum_freeze_table_age = 0; set vacuum_freeze_min_age = 0`);
  await maintain(db);
  expect(await rows(db, unfrozen)).toEqual([]);
});
