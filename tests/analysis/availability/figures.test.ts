import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { readMigrations } from '@/db/migrate';
import { listRuns, runsQuery } from '@/lib/agents/groups/list-runs';
import { saveRefusals } from '@/lib/agents/liveness/refusals';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { describeDb, describeOnBoth } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, refused, T0 } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

const DAY = 86_400;

/** The same whether a read counts the spans or the job has. */
async function totals(fleet: Fleet, query: Record<string, string> = {}) {
  const read = async () => (await fleet.availability({ from: at(-7200), ...query })).totals;
  const before = await read();
  await fleet.rollUp();
  expect(await read()).toEqual(before);
  return before;
}

async function seconds(fleet: Fleet, query: Record<string, string> = {}) {
  const { expected_ms, down_ms } = await totals(fleet, query);
  return [expected_ms / 1000, down_ms / 1000];
}

describeOnBoth('availability', (context) => {
  test('sums time, leaves a stop out, and spends the budget', async () => {
    const fleet = await openFleet(context.db);
    expect(await totals(fleet)).toMatchObject({ expected_ms: 0, value: null, target: null, budget_left: null });
    await fleet.group({ target: 90 });
    await fleet.send([...beats(-3600, -1830), ...beats(-1800, -1530, refused), ...beats(-1500, 0)]);
    await fleet.send([...beats(-3600, -1230, { agent_id: 'left' }), beat(-1200, { agent_id: 'left', stopping: true })]);
    expect(await totals(fleet, { group: 'team' })).toMatchObject({
      ...{ expected_ms: 6_000_000, down_ms: 300_000, value: 0.95, target: 90 },
      budget_left: expect.closeTo(0.5),
    });
    expect(await seconds(fleet, { from: at(-1700), to: at(-1000) })).toEqual([1200, 200]);
    expect(await seconds(fleet, { agent_id: 'left' })).toEqual([2400, 0]);
    expect(await totals(fleet)).toMatchObject({ target: null, budget_left: null });
  });

  test('of history that was stored without its stops is the same', async () => {
    const fleet = await openFleet(await context.open());
    const job = (from, instance_id) =>
      beat(from, { agent_id: 'job', workspace_id: 'cron', instance_id, stopping: true });
    await fleet.send([
      ...[...beats(-7000, -6700), beat(-6690, { stopping: true }), beat(-6000, { instance_id: 'b' })],
      ...[...beats(-5000, -4700, { instance_id: 'b' }), ...beats(-4670, -4610, { ...refused, instance_id: 'b' })],
      ...[beat(-4600, { instance_id: 'b', stopping: true }), ...beats(-600, -300, { instance_id: 'c' })],
      ...[job(-7200, 'a'), job(-5400, 'b'), job(-1800, 'c'), ...beats(-60, 0, { agent_id: 'steady' })],
    ]);
    await fleet.downUntil(600);
    await fleet.send(beat(600, { agent_id: 'steady' }));
    await fleet.group({ match: { workspace_id: 'cron' }, schedule: { cron: '*/30 * * * *' } });
    const before = await fleet.availability({ from: at(-7200) });
    expect(before.totals).toMatchObject({ expected_ms: 2_370_000, down_ms: 1_310_000, runs: { k: 3, n: 4 } });

    await fleet.db.execute(sql`delete from raw_spans`);
    const statements = readMigrations().flatMap((migration) => migration.sql);
    await fleet.db.execute(sql.raw(statements.find((text) => text.includes('INSERT INTO raw_spans'))));
    expect(await fleet.availability({ from: at(-7200) })).toEqual(before);
  });
});

describeDb('availability', (context) => {
  test('counts a silence with the jobs dead, and forgets it when the backlog arrives', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send(beats(-600, 0));
    await fleet.rollUp();
    await fleet.observeUntil(600);
    expect(await seconds(fleet)).toEqual([1200, 570]);
    await fleet.send(beats(30, 600));
    expect(await seconds(fleet)).toEqual([1200, 0]);
  });

  test('leaves out Rollcall’s own downtime, also in an outage, and time retired', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([...beats(-600, 0), ...beats(-600, -300, { agent_id: 'lost' })]);
    await fleet.rollUp();
    fleet.jumpTo(500);
    expect(await seconds(fleet)).toEqual([1200, 270]);
    await fleet.downUntil(1000);
    await fleet.runUntil(1020);
    await fleet.retire('lost');
    await fleet.runUntil(1050);
    expect(await seconds(fleet)).toEqual([1270, 290]);
    await fleet.restore('lost');
    expect(await seconds(fleet)).toEqual([1300, 320]);
  });

  test('a silence in which Rollcall refused the key is no outage, until 3 intervals after the last refusal', async () => {
    const fleet = await openFleet(context.db);
    const send = fleet.replica('refused-key');
    await send([
      ...beats(-600, 0),
      ...beats(-600, 0, { agent_id: 'dies' }),
      ...beats(-600, -300, { agent_id: 'dead' }),
    ]);
    for (let time = 30; time <= 300; time += 30) await saveRefusals(fleet.db, [['refused-key', T0 + time * 1000]]);
    await fleet.runUntil(330);
    expect((await fleet.outages()).map(({ agent_id }) => agent_id)).toEqual(['dead']);
    expect(await seconds(fleet, { agent_id: 'scout' })).toEqual([630, 0]);

    await send(beat(330));
    await fleet.runUntil(400);
    expect(await fleet.outages()).toMatchObject([{ agent_id: 'dies', started_at: at(330) }, { agent_id: 'dead' }]);
    expect(await seconds(fleet, { agent_id: 'scout' })).toEqual([700, 0]);
    expect(await seconds(fleet, { agent_id: 'dies' })).toEqual([700, 70]);
  });

  test('an expected agent is missing before its first signal, and not at all once it is no longer listed', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ expect: ['scout', 'typo'], grace_s: 100 });
    await fleet.rollUp();
    await fleet.observeUntil(400);
    expect(await seconds(fleet)).toEqual([600, 600]);
    await fleet.send(beat(400));
    await fleet.runUntil(450);
    expect(await seconds(fleet)).toEqual([700, 650]);
    await fleet.group({ expect: ['scout'], grace_s: 100 });
    expect((await fleet.agents()).total).toBe(1);
    expect(await seconds(fleet)).toEqual([350, 300]);
    expect(await rows(fleet.db, sql`select agent_id from agents where env = ${fleet.env}`)).toEqual([
      { agent_id: 'scout' },
    ]);
  });

  test('a pool has its own time, and its members theirs', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([
      ...beats(-3000, 0, { agent_id: 'steady' }),
      ...beats(-2700, -1530, { agent_id: 'killed' }),
      ...[...beats(-1200, -630, { agent_id: 'next' }), ...beats(-600, -510, { agent_id: 'next', ...refused })],
      ...beats(-480, 0, { agent_id: 'next' }),
    ]);
    await fleet.group({ min_online: 2, owner: 'search' });
    expect(await seconds(fleet, { group: 'team', workspace_id: 'ws' })).toEqual([3000, 300 + 300 + 120]);
    expect(await seconds(fleet, { owner: 'search' })).toEqual([3000 + 1200 + 1200, 120]);
  });

  test('a pool’s rollup gives way to late signals, a member that leaves, and another minimum', async () => {
    const fleet = await openFleet(context.db);
    const pool = { group: 'team' };
    await fleet.send([...beats(-3000, 0, { agent_id: 'a' }), ...beats(-3000, -1530, { agent_id: 'b' })]);
    await fleet.group({ min_online: 2 });
    expect(await seconds(fleet, pool)).toEqual([3000, 1500]);
    const stored = sql`select through from pool_rollups join groups on id = pool where env = ${fleet.env}`;
    expect(await rows(fleet.db, stored)).toEqual([{ through: T0 }]);

    await fleet.send(beats(-1500, -630, { agent_id: 'b' }));
    expect(await seconds(fleet, pool)).toEqual([3000, 600]);
    await fleet.group({ min_online: 1 });
    expect(await seconds(fleet, pool)).toEqual([3000, 0]);
    await fleet.group({ match: { agent_id: 'a' }, priority: 1 }, 'other');
    await fleet.applyGroups();
    expect(await seconds(fleet, pool)).toEqual([3000, 600]);
  });

  test('local days hold what their own ranges hold, on either side of UTC', async () => {
    const fleet = await openFleet(context.db);
    const hourly = { interval_ms: 3_600_000 };
    // Down for two hours in every five, so that each midnight cuts it differently.
    const hours = Array.from({ length: 120 }, (_, hour) => hour);
    await fleet.send(hours.map((hour) => beat((hour - 119) * 3600 - 7, { ...hourly, ...(hour % 5 < 2 && refused) })));
    await fleet.rollUp();
    for (const tz of ['Asia/Kathmandu', 'America/New_York']) {
      const { buckets } = await fleet.availability({ from: at(-4 * DAY), bucket: 'day', tz });
      // One agent is read from its spans alone.
      const own = await fleet.availability({
        from: at(-4 * DAY),
        bucket: 'day',
        tz,
        agent_id: (await fleet.agent()).agent_id,
      });
      expect(buckets).toEqual(own.buckets);
      expect(buckets.filter(({ down_ms }) => down_ms > 0)).toHaveLength(5);
    }
  });

  test('a scheduled group counts its due runs, as its list of runs has them', async () => {
    const fleet = await openFleet(context.db);
    const run = (from: number, to: number, end = {}) => [
      ...beats(from, to - 1, { instance_id: `run${from}` }),
      beat(to, { instance_id: `run${from}`, stopping: true, ...end }),
    ];
    await fleet.group({ schedule: { cron: '*/10 * * * *', max_run_s: 120 }, grace_s: 100, target: 50 });
    await fleet.send([
      ...[run(-4800, -4700), run(-4230, -4230), run(-3600, -3500, { exit_code: 1 })].flat(),
      ...[run(-3000, -2800), run(-2250, -2240), run(-1190, -1100)].flat(),
      ...[beat(-600, { instance_id: 'killed' }), beat(0, { instance_id: 'going' })],
    ]);
    // Crashed, too long, late, never begun and killed. The one under way waits.
    expect(await totals(fleet, { group: 'team' })).toMatchObject({
      ...{ expected_ms: 0, down_ms: 0, runs: { k: 3, n: 8 }, value: 3 / 8, budget_left: -0.25 },
    });
    const { runs } = await listRuns(fleet.db, fleet.env, 'team', runsQuery.parse({}), fleet.now());
    expect(runs.map(({ outcome }) => outcome).join()).toBe(
      'running,silent,stopped,late,too_long,failed,stopped,stopped',
    );
    await fleet.observeUntil(60);
    await fleet.send(beat(60, { instance_id: 'going', stopping: true }));
    expect(await totals(fleet)).toMatchObject({ runs: { k: 4, n: 9 }, value: null });
    // It crashes on its way out, when its stop has been counted already.
    await fleet.observeUntil(61);
    await fleet.send(beat(61, { instance_id: 'going', stopping: true, exit_code: 2 }));
    const [latest] = (await listRuns(fleet.db, fleet.env, 'team', runsQuery.parse({}), fleet.now())).runs;
    expect(latest).toMatchObject({ outcome: 'failed', exit_code: 2 });
    await fleet.observeUntil(1301);
    expect((await totals(fleet)).runs).toMatchObject({ k: 3, n: 11 });
    await fleet.downUntil(3100);
    expect((await totals(fleet)).runs).toMatchObject({ k: 3, n: 11 });
  });

  test('retention keeps what was under way, also through a change of group', async () => {
    const fleet = await openFleet(await context.open());
    const daily = { interval_ms: 8 * DAY * 1000 };
    for (const day of [0, 8, 16, 24, 32, 40]) {
      await fleet.runUntil(day * DAY);
      await fleet.send([beat(day * DAY, daily), ...(day === 0 ? [beat(0, { agent_id: 'lost' })] : [])]);
      await fleet.rollUp();
    }
    await applyRetention(fleet.db, { heartbeatDays: 7, eventDays: 7, historyDays: 10 }, fleet.now());
    const kept = 10.5 * DAY;
    expect(await seconds(fleet, { from: at(0) })).toEqual([2 * kept, kept]);
    await fleet.group({ may_sleep: true });
    expect(await seconds(fleet, { from: at(0) })).toEqual([kept, 0]);
  });
});
