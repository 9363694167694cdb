import { randomInt } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, row as readRow } from '@/db/sql';
import { DAY, floorTo, SECOND } from '@/lib/core/time';
import { packSignals } from '@/lib/server/retention/pack-signals';
import { createDatabase } from '../../tests/support/postgres';
import { heartbeatOf } from '../fleet';
import { store, timed, withDatabase } from '../store';
import { row, whole } from '../table';

const AGENTS = 96;
const INTERVAL = 30 * SECOND;
const HEARTBEATS = (AGENTS * DAY) / INTERVAL;

const sizeRow = z.object({ bytes: z.number() });

/** Of all that heartbeats add to, with indexes and TOAST. */
async function bytesOf(db: Db): Promise<number> {
  const { bytes } = await readRow(
    db,
    sizeRow,
    sql`select sum(pg_total_relation_size(oid)) as bytes from pg_class
        where relkind = 'r' and relname ~ '^(signals|packs|pack_queue|profiles|checkpoints|identities)'`,
  );
  return bytes;
}

/** A whole day of heartbeats as the clients send them, each a little off its time. */
export async function benchPacking(postgresUrl: string): Promise<void> {
  await withDatabase({ databaseUrl: await createDatabase(postgresUrl), dataDir: '' }, async (db) => {
    const start = floorTo(Date.now(), DAY) - 2 * DAY;
    await store(db, HEARTBEATS, (n) => ({
      ...heartbeatOf(n % AGENTS),
      interval_ms: INTERVAL,
      time: new Date(start + Math.floor((n * INTERVAL) / AGENTS) + randomInt(300)),
    }));
    const before = await bytesOf(db);
    const steps: number[] = [];
    for (let hasMore = true; hasMore; ) {
      steps.push(await timed(async () => (hasMore = await packSignals(db, { heartbeatDays: 7 }, Date.now()))));
    }
    row(
      'disk for a heartbeat, once it is packed',
      `${((await bytesOf(db)) / HEARTBEATS).toFixed(1)} bytes`,
      `${whole(before / HEARTBEATS)} before`,
    );
    row(
      'packing',
      `${whole((HEARTBEATS / steps.reduce((total, ms) => total + ms)) * SECOND)} heartbeats a second`,
      `longest step ${whole(Math.max(...steps))} ms`,
    );
  });
}
