import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { listDays } from '@/db/partitions';
import type { Db } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { listRuns } from '@/lib/agents/groups/list-runs';
import { readTimeline } from '@/lib/agents/liveness/read-timeline';
import { readSignalsAfter, readSignalsBefore } from '@/lib/agents/liveness/stored-signals';
import { DAY } from '@/lib/core/time';
import { createRandom, type Random } from '@/lib/server/demo/random';
import { clearDemo } from '@/lib/server/demo/remove-demo';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { packSignals } from '@/lib/server/retention/pack-signals';
import { describeDb, describeOnBoth } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, reconnect, refused, T0 } from '@/tests/support/fleet';
import { packAll } from '@/tests/support/packing';
import { rows } from '@/tests/support/rows';

const [HOUR_S, DAY_S] = [3600, 86_400];
const MIDNIGHT = -12 * HOUR_S;
const from = at(-3 * DAY_S);

const count = async (db: Db, table: string) => (await rows(db, sql.raw(`select count(*) from ${table}`)))[0].count;
const uuid = ({ hex }: Random) => [8, 4, 4, 4, 12].map(hex).join('-');

/** Around the ends of hours and days, from agents of two blocks, with ties and every shape of id. */
function randomSignal(random: Random) {
  const { pick, between } = random;
  const seconds = pick([MIDNIGHT - DAY_S, MIDNIGHT - HOUR_S, MIDNIGHT]) + between(-40, 20) * pick([0.001, 1, 15]);
  const id = pick([
    uuid(random),
    uuid(random),
    uuid(random).toUpperCase(),
    `${uuid(random)}-2`,
    'é\u{1f642}',
    undefined,
  ]);
  const fields = { id, agent_id: pick(['a0', 'a1', 'a2', 'a39']), instance_id: pick(['a', 'a', 'a', 'b']) };
  if (random.chance(0.1)) return reconnect(seconds, pick(['success', 'failed']), fields);
  const kind = pick([
    {},
    {},
    {},
    {},
    refused,
    { stopping: true },
    { release: '2', service: 'mail' },
    { seq: 7, note: '"\\{,\n' },
  ]);
  return beat(seconds, { ...fields, latency_ms: between(0, 2000), no_progress_ms: between(0, 90_000), ...kind });
}

async function allThatIsRead(fleet: Fleet) {
  const { db, env, now } = fleet;
  const pages = async (query: Record<string, string>) => {
    const all = [await fleet.eventPage({ from, ...query })];
    for (let cursor = all[0].next_cursor; cursor; cursor = all.at(-1).next_cursor)
      all.push(await fleet.eventPage({ from, ...query, cursor }));
    return all;
  };
  const queries = [
    { limit: '170' },
    { agent_id: 'a39' },
    { outcome: 'failed' },
    { service: 'mail' },
    { q: '1,2' },
    { q: 'A-4' },
  ];
  const timeline = (agent_id: string) => readTimeline(db, { env, workspace_id: 'ws', agent_id }, undefined, now());
  return {
    events: await Promise.all(queries.map(pages)),
    timelines: await Promise.all(['a0', 'a39'].map(timeline)),
    agents: await fleet.agents(),
    outages: await fleet.outages({ from, limit: '1000' }),
    runs: await listRuns(db, env, 'team', { limit: 1000 }, now()),
    checkpoints: await rows(db, sql`select * from checkpoints order by 1, 2`),
  };
}

describeDb('packing', (context) => {
  test('changes nothing that is read, wherever it stops and whatever comes late or again', async () => {
    const random = createRandom(17);
    const [packed, plain] = [await openFleet(context.db, 'e'), await openFleet(await context.open(), 'e')];
    const sent = Array.from({ length: 40 }, (_, n) => beat(MIDNIGHT - DAY_S - HOUR_S, { agent_id: `a${n}` }));
    for (const fleet of [packed, plain]) await fleet.send(sent).then(() => fleet.group());
    for (const [fresh, steps] of [
      [700, 5],
      [40, 3],
      [40, undefined],
      [40, 4],
      [0, undefined],
    ]) {
      const again = Array.from({ length: 30 }, () => random.pick(sent));
      const batch = Array.from({ length: fresh }, () => randomSignal(random));
      sent.push(...batch);
      const receipt = await plain.send([...new Set(again), ...batch]);
      expect(receipt.duplicates).toBeGreaterThanOrEqual(new Set(again).size);
      expect(await packed.send([...new Set(again), ...batch])).toEqual(receipt);
      await packAll(packed, steps);
      expect(await allThatIsRead(packed)).toEqual(await allThatIsRead(plain));

      // Small pages, which end within an hour's packs and between packed and late signals.
      const keys = (found) => found.map(({ time, digest }) => `${time} ${digest}`).sort();
      for (const limit of [1, 9, 70]) {
        const time = Date.parse(random.pick(sent).time);
        const before = ({ db }: Fleet) => readSignalsBefore(db, 1, time, limit).then(keys);
        expect(await before(packed)).toEqual(await before(plain));
        const after = ({ db }: Fleet, most: number) =>
          readSignalsAfter(db, [{ agent: 1, after: time }], most).then(keys);
        const [page, all] = [await after(packed, limit), await after(plain, 1000)];
        expect(page).toEqual(all.slice(0, Math.max(limit, page.length)));
      }
    }
    expect(await count(packed.db, `signals where time < ${T0 + MIDNIGHT * 1000}`)).toBe(0);
  });

  test('loses and doubles nothing beside another replica, late signals, resends and reads', async () => {
    const fleet = await openFleet(await context.open());
    const history = beats(MIDNIGHT - 6 * HOUR_S, MIDNIGHT - 30);
    await fleet.send(history);
    let isSending = true;
    const replicas = [0, 1].map(async () => {
      while (isSending) await packAll(fleet);
    });
    try {
      for (let n = 1; n <= 12; n++) {
        const late = beat(MIDNIGHT - 60 * n - 1);
        expect(await fleet.send([late, history[n * 55]])).toMatchObject({ accepted: 1, duplicates: 1 });
        expect(await fleet.events({ from, limit: '1000' })).toHaveLength(history.length + n);
      }
    } finally {
      isSending = false;
      await Promise.all(replicas);
    }
    await packAll(fleet);
    expect(await count(fleet.db, 'signals')).toBe(0);
    expect(await count(fleet.db, 'packs, unnest(digests)')).toBe(history.length + 12);
  });

  test('keeps a late signal that commits while its day is being emptied', async ({ skip }) => {
    skip(context.driver !== 'PostgreSQL', 'It needs two connections.');
    const fleet = await openFleet(await context.open());
    const { db } = fleet;
    await fleet.send(beat(MIDNIGHT - 60));
    await packAll(fleet, 1);
    await db.transaction(async (late) => {
      await late.execute(
        sql`insert into signals select time + 1, digest, profile, agent, heartbeat, rest from signals`,
      );
      await packAll(fleet);
    });
    await packAll(fleet);
    expect([await count(db, 'signals'), (await fleet.events({ from })).length]).toEqual([0, 2]);
  });

  test('takes an hour that is too large for one step, and then goes with the demo or with retention', async () => {
    const db = await context.open();
    const [fleet, demo] = [await openFleet(db), await openFleet(db, DEMO_ENV)];
    await fleet.send(beat(MIDNIGHT - 60));
    await db.execute(
      sql`insert into signals select time + n, n, profile, agent, heartbeat, rest from signals, generate_series(1, 5100) n`,
    );
    await demo.send([beat(MIDNIGHT - DAY_S - 60), beat(MIDNIGHT - 1)]);
    await packAll(fleet);
    expect(await count(db, 'packs, unnest(digests)')).toBe(5103);
    await clearDemo(db);
    expect([await count(db, 'packs, unnest(digests)'), await demo.events({ from })]).toEqual([5102, []]);
    await applyRetention(db, fleet.settings, T0 + 8 * DAY);
    expect([await listDays(db, 'packs'), await packSignals(db, fleet.settings, T0 + 8 * DAY)]).toEqual([[], false]);
  });
});

describeOnBoth('a packed day', (context) => {
  test('gives its room back, and still knows a resend from a clock that is ahead', async () => {
    const fleet = await openFleet(context.db);
    const { db } = fleet;
    const interval_ms = 3 * DAY;
    const [plain, ahead] = [beats(-900, -30, { interval_ms }), beat(0.04, { id: 'ahead', interval_ms })];
    await fleet.send(plain);
    await fleet.send(ahead);
    const [before, wrong] = [await fleet.events({ from }), beat(7200, { agent_id: 'wrong' })];
    await fleet.send({ sent_at: at(7200), events: [wrong] });
    await fleet.runUntil(DAY_S);
    await packAll(fleet);

    expect(await rows(db, sql`select pg_relation_size('signals_2026_03_10') as bytes`)).toEqual([{ bytes: 0 }]);
    expect(await count(db, 'identities')).toBe(1);
    for (const again of [ahead, wrong, plain[3], { sent_at: at(DAY_S + 600), events: [plain[4]] }])
      expect(await fleet.send(again)).toMatchObject({ accepted: 0, duplicates: 1 });
    expect(await fleet.events({ from, agent_id: 'scout' })).toEqual(before);
  });
});
