import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definition } from '@/lib/agents/group-rules/definition';
import { dueTimeOf, dueTimesAfter, findCronFault, periodAt } from '@/lib/agents/group-rules/schedule';

const berlin = (cron: string) => ({ cron, tz: 'Europe/Berlin' });

test.each([
  ['keeps its local hour', '0 9 * * *', '2026-03-28T00:00Z', ['03-28T08:00', '03-29T07:00', '03-30T07:00']],
  ['runs a skipped time as the clock jumps', '30 2 * * *', '2026-03-28T12:00Z', ['03-29T01:00', '03-30T00:30']],
  ['runs a repeated time once', '30 2 * * *', '2026-10-24T12:00Z', ['10-25T00:30', '10-26T01:30']],
  [
    'runs hourly through the repeated hour',
    '30 * * * *',
    '2026-10-25T00:00Z',
    ['10-25T00:30', '10-25T01:30', '10-25T02:30'],
  ],
])('across a clock change, a schedule %s', (_, cron, from, expected) => {
  const times = dueTimesAfter(berlin(cron), Date.parse(from), expected.length);
  expect(times.map((time) => new Date(time).toISOString().slice(5, 16))).toEqual(expected);
});

test('looking back finds the same due times as looking ahead', () => {
  const property = fc.property(
    fc.constantFrom(
      '30 2 * * *',
      '*/20 * * * *',
      '0 0 * * 0',
      '15 1-3 * * *',
      '0 0 L * *',
      '0 0 29 2 *',
      '0 12 13 * 5',
    ),
    fc.constantFrom('Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe', 'America/Santiago', 'UTC'),
    fc.constantFrom(
      '2026-03-08',
      '2026-03-29',
      '2026-04-04T12:00Z',
      '2026-09-06',
      '2026-10-24T22:00Z',
      '2026-11-01T03:00Z',
    ),
    (cron, tz, day) => {
      const times = dueTimesAfter({ cron, tz }, Date.parse(day), 5);
      // Backwards, so that no answer comes from the one before.
      for (let n = times.length - 2; n >= 0; n--) {
        const period = { due: times[n], next: times[n + 1] };
        expect(periodAt({ cron, tz }, n % 2 ? period.due : period.next - 1)).toEqual(period);
      }
    },
  );
  fc.assert(property, { seed: 14, numRuns: 150 });
});

test.each(['@hourly', '0/5 * * * *', '0 9 * * MON-FRI', '0 0 29 2 *'])('%s is a schedule', (cron) => {
  expect(findCronFault(cron)).toBeUndefined();
});

test.each(['', 'hourly', '* * * * * *', '61 * * * *', '0 0 30 2 *', '@reboot', '2030-01-01T00:00:00'])(
  '"%s" is none',
  (cron) => {
    expect(findCronFault(cron)).toBeTypeOf('string');
  },
);

test.each([
  ['0 * * * *', 3600],
  ['* 9-17 * * 1-5', 63 * 3600 + 60],
  ['0 0 1 * *', 31 * 86_400],
])('a job on "%s" may not be retired before it can be missing', (cron, longest) => {
  const faults = (retire_after_s: number) =>
    definition.safeParse({ match: {}, schedule: { cron }, retire_after_s }).error?.issues.map(({ path }) => path[0]);
  expect([faults(longest + 300), faults(longest + 301)]).toEqual([['retire_after_s'], undefined]);
});

test('a run of a job that is due each minute belongs to the nearest one', () => {
  expect([62_000, 118_000].map((start) => dueTimeOf(berlin('* * * * *'), start))).toEqual([60_000, 120_000]);
});
