import { sql } from 'drizzle-orm';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { openDatabase } from '@/db/open';
import { listDays } from '@/db/partitions';
import type { Db } from '@/db/sql';
import { noteSilences } from '@/lib/agents/liveness/note-silences';
import { observe } from '@/lib/agents/liveness/observe';
import { DAY, floorTo, HOUR, iso } from '@/lib/core/time';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { freshPlace } from '@/tests/support/databases';
import { beat, openFleet, T0 } from '@/tests/support/fleet';
import { startInProcess } from '@/tests/support/in-process';
import { rows } from '@/tests/support/rows';

const AGENTS = ['a', 'b', 'c', 'd', 'e', 'f'];

async function openForTest(): Promise<Db> {
  const { db, close } = await openDatabase(await freshPlace('PostgreSQL'));
  onTestFinished(close);
  return db;
}

describe.skipIf(!inject('postgresUrl'))('retention on PostgreSQL', () => {
  test('drops days during ingest, with no event lost or doubled, no 5xx and no false outage', async () => {
    const db = await openForTest();
    const replicas = [await startInProcess(db), await startInProcess(db)];
    const start = Date.now();
    const today = floorTo(start, DAY);
    const event = (name: string, time: number, more: object) => ({
      event: name,
      workspace_id: 'w',
      time: iso(time),
      ...more,
    });
    const heartbeat = (agent_id: string, time: number) => event('heartbeat', time, { agent_id, interval_ms: 6 * HOUR });
    const retry = (time: number, id: string) =>
      event('document_session_open_retry', time, { id, attempts: 2, recovered: true });
    const post = async (replica: number, events: unknown[]) => {
      const response = await replicas[replica % 2].post('/api/v1/events', JSON.stringify(events));
      expect(response.ok, `HTTP ${response.status}`).toBe(true);
      return response.json();
    };

    await observe(db, start);
    const past = Array.from({ length: 26 }, (_, n) => start - (26 - n) * 6 * HOUR);
    const history = past.flatMap((time) => [...AGENTS.map((agent) => heartbeat(agent, time)), retry(time, `${time}`)]);
    await post(0, [...history, heartbeat('lost', past[0])]);
    await noteSilences(db, start);
    const pastRates = async () =>
      (await replicas[0].recovery({ from: iso(today - 7 * DAY), to: iso(today - DAY) })).totals;
    const outages = async () => [...(await rows(db, sql`select agent, started_at, ended_at from outages`))];
    const before = { rates: await pastRates(), outages: await outages() };
    expect(before.outages).toMatchObject([{ ended_at: null }]);
    expect(before.rates.session_opens.retried).toBeGreaterThan(15);

    let sending = true;
    let acknowledged = 0;
    const senders = AGENTS.map(async (agent, index) => {
      for (let n = 0; sending; n++) {
        // Every third heartbeat is late, and so replays its agent's past while that is being dropped.
        const time = start - HOUR + (n % 3 === 2 ? -n : n);
        const events = [heartbeat(agent, time), retry(time, `${agent}${n}`)];
        const receipts = await Promise.all((n % 4 ? [index] : [0, 1]).map((replica) => post(replica, events)));
        expect(receipts.reduce((sum, { accepted }) => sum + accepted, 0)).toBe(2);
        acknowledged++;
      }
    });
    async function retain() {
      for (let days = 5; days >= 1; days--) {
        const kept = { heartbeatDays: days, eventDays: days, historyDays: 400 };
        const cutoff = floorTo(start - days * DAY - HOUR, DAY);
        const enough = acknowledged + AGENTS.length * 2;
        const oldest = async () => Math.min(...(await listDays(db, 'signals')), ...(await listDays(db, 'events')));
        while (sending && (acknowledged < enough || (await oldest()) < cutoff)) {
          // On a busy machine a drop may give way, and the job would try again.
          await applyRetention(db, kept, start).catch((error) => expect(error.cause.code).toBe('55P03'));
          await observe(db, Date.now());
          await noteSilences(db, Date.now());
        }
      }
    }
    await Promise.race([retain(), ...senders]).finally(() => {
      sending = false;
    });
    await Promise.all(senders);
    await Promise.all(replicas.map((replica) => replica.stop()));

    const stored = (table: string) => rows(db, sql.raw(`select from ${table} where time > ${start - 2 * HOUR}`));
    expect(await stored('signals')).toHaveLength(acknowledged);
    expect(await stored('events')).toHaveLength(acknowledged);
    expect((await listDays(db, 'signals'))[0]).toBe(floorTo(start - DAY - HOUR, DAY));
    expect({ rates: await pastRates(), outages: await outages() }).toEqual(before);
    expect(replicas.flatMap(({ errors }) => errors)).toEqual([]);
  });

  test('gives way to a backup, and reports a drop that is a day late', async () => {
    const fleet = await openFleet(await openForTest());
    const { db, settings } = fleet;
    await fleet.send(beat(0));
    await db.transaction(async (backup) => {
      await backup.execute(sql`lock table signals in access share mode`);
      await applyRetention(db, settings, T0 + 8 * DAY);
      await expect(applyRetention(db, settings, T0 + 9 * DAY)).rejects.toThrow(/for signals \(.*lock timeout\)\./);
    });
    expect(await listDays(db, 'signals')).toHaveLength(1);
    await applyRetention(db, settings, T0 + 8 * DAY);
    expect(await listDays(db, 'signals')).toEqual([]);
  });
});
