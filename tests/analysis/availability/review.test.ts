import fc from 'fast-check';
import { expect, test } from 'vitest';
import { downtimeQuery, listDowntime } from '@/lib/analysis/availability/list-downtime';
import { periodBefore } from '@/lib/analysis/availability/period-before';
import { reviewAvailability, reviewQuery } from '@/lib/analysis/availability/read-review';
import { chunks, sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { describeDb } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, reconnect, T0 } from '@/tests/support/fleet';

const review = (fleet: Fleet, query) => reviewAvailability(fleet.db, fleet.env, reviewQuery.parse(query), fleet.now());
const downOf = (list) => sum(list, ({ down_ms }) => down_ms);

/** The down time of every page that a filter lists. */
async function behind(fleet: Fleet, filter, limit = 1000, cursor?: string): Promise<number> {
  const search = Object.fromEntries(new URLSearchParams({ ...filter, limit, ...(cursor && { cursor }) }));
  const page = await listDowntime(fleet.db, fleet.env, downtimeQuery.parse(search), fleet.now());
  return downOf(page.downtime) + (page.next_cursor ? await behind(fleet, filter, limit, page.next_cursor) : 0);
}

// Time goes in ticks that fit no quarter hour. They cover the change of the clocks in New York on 8 March.
const TICK = 6437;
const TICKS = 60;
const PHASES = { online: 1, failing: 2, stalled: 1, silent: 4, stopped: 1 };
const tickAt = (tick: number) => (tick - TICKS) * TICK;

/** What the agent does in each tick. Each phase follows one that is online, and is long enough to count. */
const life = fc
  .array(fc.tuple(fc.constantFrom(...Object.keys(PHASES)), fc.nat(3), fc.nat(4)), { minLength: 20, maxLength: 20 })
  .map((phases) =>
    phases
      .flatMap(([phase, up, longer]) => [...Array(1 + up).fill('online'), ...Array(PHASES[phase] + longer).fill(phase)])
      .slice(0, TICKS - 6)
      .filter((_, tick, all) => tick <= all.lastIndexOf('online')),
  )
  .map((ticks) => [...ticks, ...Array(TICKS - ticks.length).fill('silent')]);

function eventsOf(ticks: string[], name) {
  const fields = {
    failing: { ok: false, http_status: 503 },
    stalled: { no_progress_ms: 700_000 },
    stopped: { stopping: true },
  };
  return ticks.flatMap((phase, tick) =>
    phase === 'silent' || (phase === 'stopped' && ticks[tick - 1] === phase)
      ? []
      : beat(tickAt(tick), { ...name, instance_id: undefined, interval_ms: TICK * 1000, ...fields[phase] }),
  );
}

/** For each group, the cause of each tick: `''` if it is up, and null if it is not expected. */
const CAUSES = { online: '', failing: '503', stalled: 'stalled', silent: 'silent', stopped: null };
const RULES = [
  { group: {}, causeOf: (phase) => CAUSES[phase] },
  { group: { may_sleep: true }, causeOf: (phase) => (phase === 'silent' ? null : CAUSES[phase]) },
  { group: { stall_after_s: 800 }, causeOf: (phase) => (phase === 'stalled' ? '' : CAUSES[phase]) },
  {
    group: { retire_after_s: 4 * TICK },
    causeOf: (phase, before) =>
      phase === 'silent' && before.slice(-3).join() === 'silent,silent,silent' ? null : CAUSES[phase],
  },
  {
    group: { expect: ['a0', 'a1'], grace_s: TICK },
    causeOf: (phase, before) => (phase === 'stopped' && before.at(-1) === phase ? 'missing' : CAUSES[phase]),
  },
];

describeDb('the review', (context) => {
  test('equals a plain count of ticks, whatever the zone, the order of arrival and the rules that came before', async () => {
    const scenario = fc.record({
      lives: fc.array(life, { minLength: 3, maxLength: 3 }),
      order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      earlier: fc.constantFrom(...RULES),
      tz: fc.constantFrom('Asia/Kathmandu', 'America/New_York', 'UTC'),
      from: fc.integer({ min: tickAt(0), max: tickAt(25) }),
      to: fc.integer({ min: tickAt(45), max: 1000 }),
    });
    let round = 0;
    await fc.assert(
      fc.asyncProperty(scenario, async ({ lives, order, earlier, tz, from, to }) => {
        const rules = RULES[round++ % RULES.length];
        const fleet = await openFleet(context.db);
        const events = lives.flatMap((ticks, n) =>
          eventsOf(ticks, { agent_id: `a${n}`, workspace_id: n < 2 ? 'ws' : 'other' }),
        );
        const batches = chunks(
          events.sort((a, b) => a.time.localeCompare(b.time)),
          Math.ceil(events.length / 3),
        );
        await fleet.group(earlier.group);
        for (const [step, index] of order.entries()) {
          await fleet.rollUp();
          if (step === 1 + (round % 2)) await fleet.group(rules.group);
          await fleet.send(batches[index]);
        }
        const ticks = lives.flatMap((phases, n) =>
          phases.map((phase, tick) => {
            const cause = (n < 2 ? rules : RULES[0]).causeOf(phase, phases.slice(0, tick));
            return { n, cause, start: T0 + tickAt(tick) * 1000 };
          }),
        );
        const [first, last] = [T0 + from * 1000, T0 + to * 1000];
        const plain = (counts, begin = first, end = last) =>
          sum(ticks.filter(counts), ({ start }) =>
            Math.max(0, Math.min(start + TICK * 1000, end) - Math.max(start, begin)),
          );
        const figures = (counts, begin?, end?) => ({
          expected_ms: plain((tick) => counts(tick) && tick.cause !== null, begin, end),
          down_ms: plain((tick) => counts(tick) && tick.cause, begin, end),
        });

        const query = { from: at(from), to: at(to), tz, by: round % 2 ? 'workspace' : 'group' };
        const reply = await review(fleet, query);
        const edges = [first, ...reply.days.slice(1).map(({ start }) => Date.parse(start)), last];
        const daysOf = (counts) => edges.slice(1).map((end, day) => figures(counts, edges[day], end));
        expect(reply).toMatchObject({
          ...{ totals: figures(() => true), days: daysOf(() => true), catching_up: false, total_rows: 2 },
          previous: figures(() => true, 2 * first - last, first),
        });
        for (const { name, days } of reply.rows)
          expect(days).toMatchObject(daysOf(({ n }) => n < 2 === (name === 'ws' || name === 'team')));
        for (const { name, down_ms } of reply.spent.causes) expect(down_ms).toBe(plain(({ cause }) => cause === name));
        for (const { name, down_ms } of reply.spent.agents)
          expect(down_ms).toBe(figures(({ n }) => `a${n}` === name).down_ms);
        await fleet.rollUp();
        expect(await review(fleet, query)).toEqual(reply);
      }),
      { seed: 20_260_308, numRuns: 10, endOnFailure: true },
    );
  }, 60_000);

  test('each ranking adds up, and each row lists what is behind it', async () => {
    const fleet = await openFleet(context.db);
    // Agent n was down for n + 1 seconds. Only the first 20 were so in the last hour.
    const outages = Array.from({ length: 230 }, (_, n) => {
      const [name, start] = [{ agent_id: `a${n}`, release: n % 13 ? `r${n % 13}` : undefined }, n < 20 ? -3000 : -9000];
      const cause = n === 19 ? { reason: 'No route to db-7' } : { http_status: 500 + (n % 12) };
      return [
        reconnect(start, 'failed', { ...name, ...cause }),
        reconnect(start + n + 1, 'success', name),
        beat(start + n + 2, { ...name, stopping: true }),
      ];
    });
    await fleet.send(outages.flat());
    await fleet.group({ match: { agent_id: 'a1*' }, owner: 'search', target: 99 });
    await fleet.group({ match: { agent_id: 'a2*' }, min_online: 30 }, 'pool');
    await fleet.rollUp();

    expect((await review(fleet, {})).spent.agents[0]).toMatchObject({ name: 'a199', down_ms: 200_000 });
    const reply = await review(fleet, { from: at(-3600), by: 'owner' });
    expect(reply.totals.down_ms).toBe(210_000);
    expect(reply.spent.agents[0]).toMatchObject({ name: 'a19', down_ms: 20_000 });
    expect(reply.spent.causes).toContainEqual(expect.objectContaining({ name: 'other', down_ms: 20_000 }));
    for (const ranking of [...Object.values(reply.spent), reply.rows]) {
      expect(downOf(ranking)).toBe(210_000);
      for (const { filter, down_ms } of [...ranking.slice(0, 2), ranking.at(-1)])
        expect(await behind(fleet, filter, 7)).toBe(down_ms);
    }
    expect(Object.values(reply.spent).map((ranking) => ranking[10]?.rest)).toEqual([true, undefined, true, true]);

    const pool = await review(fleet, { from: at(-3600), group: 'pool', by: 'workspace' });
    expect(pool).toMatchObject({ totals: { down_ms: 3_600_000 }, rows: [{ name: 'pool', kind: 'pool', value: 0 }] });
    for (const [row] of Object.values(pool.spent)) expect(await behind(fleet, row.filter)).toBe(3_600_000);
  });
});

test.each([
  ['2026-03-01T05:00Z', '2026-04-01T04:00Z', '2026-02-01T05:00'],
  ['2026-03-09T04:00Z', '2026-03-16T04:00Z', '2026-03-02T05:00'],
  ['2026-03-09T10:00Z', '2026-03-16T10:00Z', '2026-03-02T10:00'],
])('in New York, the period before %s to %s begins at %s', (from, to, start) => {
  const before = periodBefore({ from: Date.parse(from), to: Date.parse(to) }, 'America/New_York');
  expect(iso(before.from).slice(0, 16)).toBe(start);
});
