import { expect, test } from 'vitest';
import { decide } from '@/lib/analysis/releases/gate/decide';
import { HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { createRandom } from '@/lib/server/demo/random';

const RUNS = 200;
const OPERATIONS = 2000;
const STEP = 8;
const NOTHING = { windows: [], outages: [], hours: 0, agents: 0, ran: null, hosts: [] };

/** How many had failed after each operation. A burst fails all of its `length` operations, on average. */
function failures(random, count: number, { rate, inBursts = 0, length = 1 }) {
  const failed = [0];
  let isBurst = random.chance(inBursts);
  for (let n = 0; n < count; n += 1) {
    failed.push(failed[n] + Number(isBurst || random.chance(rate)));
    isBurst = isBurst ? !random.chance(1 / length) : random.chance(inBursts / (1 - inBursts) / length);
  }
  return failed;
}

/** The first `count` operations in windows as the server cuts them: of ten seconds or a multiple, and at most 40. */
function operationsUpTo(failed: number[], count: number) {
  const size = 10 * Math.ceil(count / 10 / 40);
  const windows = [];
  for (let from = 0; from < count; from += size) {
    const to = Math.min(count, from + size);
    windows.push({ operations: to - from, successes: to - from - failed[to] + failed[from], opens: { k: 0, n: 0 } });
  }
  return { ...NOTHING, windows };
}

/** The share of runs by their first verdict, as a pipeline sees it, and of those that any look calls worse. */
function simulate(start: (random) => (look: number) => string, looks: number, toTheEnd: boolean) {
  const random = createRandom(1);
  const counts = { worse: 0, no_worse: 0 };
  for (let run = 0; run < RUNS; run += 1) {
    const verdictAt = start(random);
    const seen = new Set<string>();
    for (let look = 1; look <= looks && !seen.has('worse') && (toTheEnd || !seen.has('no_worse')); look += 1) {
      seen.add(verdictAt(look));
    }
    for (const verdict of ['worse', 'no_worse']) counts[verdict] += Number(seen.has(verdict));
  }
  return { worse: counts.worse / RUNS, no_worse: counts.no_worse / RUNS };
}

/** One operation a second, and a look after every `STEP` operations of the release. */
const operations = (a, b, toTheEnd = false) =>
  simulate(
    (random) => {
      const failed = { a: failures(random, OPERATIONS, a), b: failures(random, OPERATIONS, b) };
      return (look) =>
        decide(
          {
            a: operationsUpTo(failed.a, look * STEP),
            b: operationsUpTo(failed.b, look * STEP),
          },
          { from: 0, to: look * STEP * SECOND },
        ).verdict;
    },
    OPERATIONS / STEP,
    toTheEnd,
  );

/** Half an hour with a look each minute. `rate` and `bursts` are per hour; a burst drops half of a release's agents. */
const outages = (a, b, toTheEnd = false) =>
  simulate(
    (random) => {
      const history = ({ agents, rate, bursts = 0 }) => {
        const rows = [];
        for (let time = 0; time < 30 * MINUTE; time += 10 * SECOND) {
          const [isBurst, length_ms] = [random.chance(bursts / 360), random.between(5, 80) * SECOND];
          for (let agent = 0; agent < agents; agent += 1) {
            if (random.chance(isBurst ? 0.5 : rate / 360))
              rows.push({ agent, started_at: time, length_ms, ending: 'recovered' });
          }
        }
        return (now: number) => ({
          ...{ ...NOTHING, agents, hours: (agents * now) / HOUR },
          ran: { from: new Date(0).toISOString(), to: new Date(now).toISOString() },
          outages: rows.filter(({ started_at }) => started_at < now),
        });
      };
      const [first, second] = [history(a), history(b)];
      return (look) =>
        decide({ a: first(look * MINUTE), b: second(look * MINUTE) }, { from: 0, to: look * MINUTE }).verdict;
    },
    30,
    toTheEnd,
  );

const STEADY = { rate: 0.05 };

test('identical releases with steady failures are seldom stopped, and mostly pass', () => {
  const { worse, no_worse } = operations(STEADY, STEADY);
  expect(worse).toBeLessThanOrEqual(0.05);
  expect(no_worse).toBeGreaterThanOrEqual(0.8);
});

test('nor does any look stop them when a tenth of the time is in bursts of about a minute', () => {
  const bursty = { rate: 0.01, inBursts: 0.1, length: 60 };
  const { worse } = operations(bursty, bursty, true);
  expect(worse).toBeLessThanOrEqual(0.05);
});

test('a doubling of 5% is caught within 2,000 operations', () => {
  const { worse, no_worse } = operations(STEADY, { rate: 0.1 });
  expect(worse).toBeGreaterThanOrEqual(0.9);
  expect(no_worse).toBeLessThanOrEqual(0.05);
});

test('outages in bursts seldom stop an identical canary, and five times as many nearly always do', () => {
  const bursty = { rate: 0.1, bursts: 6 };
  expect(outages({ ...bursty, agents: 80 }, { ...bursty, agents: 20 }, true).worse).toBeLessThanOrEqual(0.05);
  expect(outages({ rate: 1, agents: 80 }, { rate: 5, agents: 20 }).worse).toBeGreaterThanOrEqual(0.9);
});
