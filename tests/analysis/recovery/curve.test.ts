import { expect, test } from 'vitest';
import { curveOf as curveOfColumns } from '@/lib/analysis/recovery/curve';
import { codeOf, newOutages } from '@/lib/analysis/recovery/outage-columns';
import { curveQuery, readCurve } from '@/lib/analysis/recovery/read-curve';
import { DAY, MINUTE } from '@/lib/core/time';
import { describeOnBoth } from '@/tests/support/databases';
import { beat, openFleet, reconnect } from '@/tests/support/fleet';

const NOW = 1000 * DAY;
const ended = (minutes: number, start: number, ending = 'recovered') => ({
  start,
  length: minutes * MINUTE,
  ending,
});
const open = (minutes: number) => ({ start: NOW - minutes * MINUTE, length: 0, ending: 'open' });
function curveOf(list, now: number) {
  const outages = newOutages(list.length);
  outages.starts.set(list.map(({ start }) => start));
  outages.lengths.set(list.map(({ length }) => length));
  outages.endings.set(list.map(({ ending }) => codeOf(ending)));
  return curveOfColumns(outages, now);
}
const after = (curve, minutes: number) => curve.points.find(({ after_ms }) => after_ms === minutes * MINUTE);

test('gives the published estimates for the 6-MP arm of Freireich’s trial, with weeks read as minutes', () => {
  const events = [6, 6, 6, 7, 10, 13, 16, 22, 23].map((minutes, n) => ended(minutes, n * DAY));
  const curve = curveOf([...events, ...[35, 34, 32, 32, 25, 20, 19, 17, 11, 10, 9, 6].map(open)], NOW);
  const lasting = [5, 7, 10, 15, 20, 30].map((minutes) => (1 - after(curve, minutes).over.value).toFixed(3));
  expect(lasting).toEqual(['1.000', '0.807', '0.753', '0.690', '0.627', '0.448']);
  expect(curve).toMatchObject({ total: 21, open: 12, median_ms: 23 * MINUTE, p90_ms: null });
  expect(after(curve, 30).at_risk).toBe(4);
  expect(after(curve, 45).over).toEqual({ value: null, low: null, high: null });
});

test('a restart ends an outage, and is no recovery', () => {
  // At 1 min, 1 of 4. Then one drops out, so each of the other two stands for 3/8.
  const curve = curveOf([ended(1, 0), ended(3, DAY, 'restarted'), ended(5, 2 * DAY), open(2)], NOW);
  const shares = [1, 3, 5].map((minutes) => [after(curve, minutes).over.value, after(curve, minutes).recovered.value]);
  expect(shares).toEqual([
    [0.25, 0.25],
    [0.625, 0.25],
    [1, 0.625],
  ]);
  // Wilson's lower bound for all of n = 8/3 is n / (n + z²).
  expect(after(curve, 5).over.low).toBeCloseTo(0.4097, 4);
});

test('400 outages of one event prove no more than one', () => {
  const lowOf = (apart: number) =>
    after(
      curveOf(
        Array.from({ length: 400 }, (_, n) => ended(1, n * apart)),
        NOW,
      ),
      1,
    ).over.low;
  expect([lowOf(DAY), lowOf(100)].map((low) => low.toFixed(3))).toEqual(['0.990', '0.207']);
});

describeOnBoth('the recovery curve', (context) => {
  test('follows release and scope, before and after its days are packed and changed', async () => {
    const fleet = await openFleet(context.db);
    const outage = (agent_id, release, from, to) => [
      reconnect(from, 'failed', { agent_id, release }),
      ...(to ? [reconnect(to, 'success', { agent_id }), beat(to + 1, { agent_id, stopping: true })] : []),
    ];
    const read = (query) => readCurve(fleet.db, fleet.env, curveQuery.parse(query), fleet.now());
    await fleet.send([
      ...outage('a', '1', -50_000, -49_400),
      ...outage('b', '2', -900, -880),
      ...outage('c', '2', -60, 0),
    ]);
    await fleet.group({ match: { agent_id: 'b' } });
    const before = await read({});
    await fleet.rollUp();
    expect(await read({})).toEqual(before);
    expect(await read({ release: '1' })).toMatchObject({ total: 1, median_ms: 600_000 });
    expect(await read({ release: '2' })).toMatchObject({ total: 2, open: 1, median_ms: 20_000, p90_ms: null });
    expect(await read({ group: 'team' })).toMatchObject({ total: 1, p90_ms: 20_000 });
    await fleet.send([
      reconnect(-49_990, 'success', { agent_id: 'a' }),
      beat(-49_989, { agent_id: 'a', stopping: true }),
    ]);
    expect(await read({ release: '1' })).toMatchObject({ total: 1, median_ms: 10_000 });
  });
});
