import { beforeEach, expect, test } from 'vitest';
import { gateQuery, readGate } from '@/lib/analysis/releases/gate/read-gate';
import { describeDb } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, operation, reconnect, retry } from '@/tests/support/fleet';
import { agent, HOUR, running, times } from './samples';

const app = { service: 'app' };

/** One every `apart` seconds from `from` on. */
const work = (
  release: string,
  count: number,
  fails: (n: number) => boolean,
  { from = -HOUR, apart = 2, as = 'error' } = {},
) => times(count, (n) => operation(from + n * apart, fails(n) ? as : 'success', { ...app, release }));
const every = (step: number) => (n: number) => n % step === 3;
const never = () => false;
const pool = (count: number, release: string, from = -HOUR, to = 0) =>
  times(count, () => running(release, from, to, app));

describeDb('the gate', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  async function gate(events: object[][], query = {}) {
    if (events.length > 0) expect((await fleet.send(events.flat())).rejected).toEqual([]);
    const reply = await readGate(fleet.db, fleet.env, gateQuery.parse({ ...app, release: '2', ...query }), fleet.now());
    return { ...reply, ...Object.fromEntries(reply.measures.map((one) => [one.measure, one])) };
  }

  test('halts more failures, however they are logged, against a baseline that ran before', async () => {
    const reply = await gate([
      work('1', 300, every(50), { from: -3 * HOUR }),
      work('2', 300, every(5), { as: 'partial' }),
    ]);
    expect(reply).toMatchObject({ verdict: 'worse', operations: { a: { k: 6, n: 300 }, b: { k: 60, n: 300 } } });
    expect(reply.a).toEqual({ release: '1', from: at(-25 * HOUR) });
  });

  test('neither halts nor passes on one burst, and trouble that hits both is not the release’s', async () => {
    const burst = (n: number) => n >= 100 && n < 160;
    expect((await gate([work('1', 300, never), work('2', 300, burst)])).verdict).toBe('too_little_data');
    const past = work('3', 300, never, { from: -9 * HOUR });
    const shared = await gate([past, work('3', 200, every(4)), work('4', 200, every(4))], {
      release: '4',
      baseline: '3',
    });
    expect(shared.operations).toMatchObject({ a: { k: 50, n: 200 }, b: { k: 50, n: 200 } });
  });

  test('passes only on evidence, from agents and from operations alike', async () => {
    expect((await gate([pool(20, '1'), pool(1, '2')])).verdict).toBe('too_little_data');
    expect((await gate([pool(9, '2')])).verdict).toBe('no_worse');
    expect((await gate([], { owner: 'nobody' })).verdict).toBe('too_little_data');
    // The baseline does work, and the release none.
    expect((await gate([work('1', 50, never)])).verdict).toBe('too_little_data');
    expect((await gate([work('2', 50, never)])).verdict).toBe('too_little_data');
    expect((await gate([work('2', 700, never, { from: -3000 })])).verdict).toBe('no_worse');
    expect((await gate([[retry(-60, false, { ...app, release: '2' })]])).verdict).toBe('too_little_data');
  });

  test('a large fleet does not pass in its first minutes', async () => {
    const { verdict, outage_rate } = await gate([pool(5, '1'), pool(150, '2', -240)]);
    expect([verdict, outage_rate.b.n]).toEqual(['too_little_data', 10]);
  });

  test('halts a canary that keeps dropping', async () => {
    const who = agent('2', app);
    const drops = times(20, (n) => [
      reconnect(n * 120 - 2400, 'failed', who),
      reconnect(n * 120 - 2395, 'success', who),
    ]);
    const reply = await gate([pool(10, '1'), [beat(-2500, who)], drops]);
    expect(reply).toMatchObject({ verdict: 'worse', outage_rate: { verdict: 'worse', b: { k: 20 } } });
  });

  test.each([{}, { min_online: 1 }])('halts a canary that keeps crashing, in a group with %o', async (rules) => {
    await fleet.group(rules);
    const who = agent('2', app);
    const runs = times(20, (n) => [
      beat(n * 900 - 18_000, { ...who, instance_id: `${n}` }),
      beat(n * 900 - 17_105, { ...who, instance_id: `${n}`, stopping: true, exit_code: 1 }),
    ]);
    const reply = await gate([pool(10, '1', -6 * HOUR), runs, [beat(0, who)]]);
    expect(reply).toMatchObject({ verdict: 'worse', outage_rate: { verdict: 'worse', a: { k: 0 }, b: { k: 20 } } });
  });

  test.each([
    ['hang', (who) => [beat(0, { ...who, no_progress_ms: 700_000 })]],
    ['are killed again and again', (who) => times(5, (n) => beat(n * 60 - 240, { ...who, instance_id: `${n}` }))],
  ])('halts a canary whose agents %s', async (_, trouble) => {
    const canary = times(6, () => {
      const who = agent('2', app);
      return [beat(-5 * HOUR, who), ...trouble(who)];
    });
    const reply = await gate([pool(40, '1', -6 * HOUR), canary]);
    expect(reply).toMatchObject({ verdict: 'worse', agents_offline: { a: { k: 0, n: 40 }, b: { k: 6, n: 6 } } });
  });

  test('leaves out of the baseline the pods that went away before the release', async () => {
    await fleet.group({ min_online: 1 });
    const gone = times(30, () => beat(-9 * HOUR, agent('1', { ...app, interval_ms: 30_000 })));
    expect((await gate([gone, pool(4, '1'), pool(2, '2')])).agents_offline.a).toEqual({ k: 0, n: 4 });
  });

  test.each([
    ['worse', (n) => `host-${n}`],
    ['too_little_data', () => 'one-host'],
  ])('says %s when agents never come back', async (verdict, hostOf) => {
    const lost = times(6, (n) => {
      const who = agent('2', { ...app, host: hostOf(n) });
      return [beat(-5 * HOUR, who), reconnect(-600, 'failed', who)];
    });
    const reply = await gate([pool(40, '1', -6 * HOUR), lost]);
    expect(reply).toMatchObject({ verdict, agents_offline: { verdict, a: { k: 0, n: 40 }, b: { k: 6, n: 6 } } });
  });

  test('takes the release in use as the baseline, and not a canary that was rolled back', async () => {
    const before = [work('1', 60, never, { from: -HOUR - 60 }), work('1.5', 99, every(4), { from: -5 * HOUR })];
    expect((await gate([...before, work('2', 5, never)])).a.release).toBe('1');
    expect((await gate([pool(1, '0.9', -9 * HOUR)])).a.release).toBe('0.9');
  });
});
