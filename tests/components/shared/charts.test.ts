import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bucketFor } from '@/components/data/bucket';
import { rangeLabel, tickLabel, timeTicks } from '@/components/data/ticks';
import { recoveryCsv } from '@/components/features/recovery/csv';
import { countTicks } from '@/components/shared/charts/count-axis';
import { compareRates, interval, percent } from '@/components/shared/charts/rates';
import { isLone, isUnobserved, toFrame } from '@/components/shared/charts/slots';
import { outageFigures } from '@/lib/analysis/recovery/count-outages';
import { eventFigures } from '@/lib/analysis/recovery/figures';
import { newOutages } from '@/lib/analysis/recovery/outage-columns';
import { adjustedRateOf } from '@/lib/analysis/recovery/rate';
import { isoIn } from '@/lib/core/text/csv-times';
import { DAY, HOUR, iso, MINUTE } from '@/lib/core/time';

const T = Date.parse('2026-03-01T00:00:00Z');
const range = (from: string, to: string) => ({ from: Date.parse(from), to: Date.parse(to) });
const labels = (span: { from: number; to: number }, zone: string, most: number) =>
  timeTicks(span, zone, most).map((tick) => tickLabel(tick, zone, span));

describe('the time axis', () => {
  it('marks round hours of the chosen zone, and the date at its midnight', () => {
    expect(labels({ from: T, to: T + DAY }, 'Asia/Kathmandu', 4)).toEqual(['06:00', '12:00', '18:00', '2 Mar']);
  });

  it('stays on round hours when the clocks change', () => {
    const day = range('2026-03-28T23:00:00Z', '2026-03-29T22:00:00Z');
    expect(labels(day, 'Europe/Berlin', 4)).toEqual(['29 Mar', '06:00', '12:00', '18:00', '30 Mar']);
  });

  it('has a few rising ticks inside any range', () => {
    const zones = fc.constantFrom('UTC', 'America/Santiago', 'Australia/Lord_Howe');
    const lengths = fc.integer({ min: 0, max: 41 }).map((power) => 2 ** power);
    const check = fc.property(fc.nat(365 * 24), lengths, zones, (hours, length, zone) => {
      const from = T + hours * HOUR;
      const ticks = timeTicks({ from, to: from + length }, zone, 8);
      expect(ticks.length).toBeLessThanOrEqual(10);
      expect(ticks.every((tick, at) => tick > (ticks[at - 1] ?? from - 1) && tick <= from + length)).toBe(true);
    });
    fc.assert(check, { seed: 2 });
  });

  it('names a bucket without ambiguity', () => {
    expect(rangeLabel({ from: T, to: T + DAY }, 'UTC')).toBe('Sun 1 Mar');
    expect(rangeLabel({ from: T, to: T + 7 * DAY }, 'UTC')).toBe('1 Mar – 7 Mar');
    expect(rangeLabel({ from: T, to: T + HOUR }, 'Asia/Tokyo')).toBe('1 Mar, 09:00 – 10:00');
    const twice = range('2026-10-25T00:00:00Z', '2026-10-25T01:00:00Z');
    expect(rangeLabel(twice, 'Europe/Berlin')).toBe('25 Oct, 02:00 GMT+2 – 02:00 GMT+1');
  });
});

it('counts in whole, round steps on both sides of zero', () => {
  expect(countTicks(0, 0, 4)).toEqual([0, 1]);
  expect(countTicks(3, 0, 4)).toEqual([0, 1, 2, 3]);
  expect(countTicks(130, 40, 4)).toEqual([-50, 0, 50, 100, 150]);
});

describe('buckets', () => {
  const frame = toFrame(
    {
      from: iso(T + 30 * MINUTE),
      to: iso(T + 135 * MINUTE),
      bucket: 'hour',
      unobserved: [{ from: iso(T + 50 * MINUTE), to: iso(T + 2 * HOUR) }],
      buckets: [0, 1, 2].map((hour) => ({
        start: iso(T + hour * HOUR),
        outages: outageFigures(newOutages(0), T),
        ...eventFigures([]),
      })),
    },
    'UTC',
  );

  it('are cut to the range, and know how much of them was not observed', () => {
    const minutes = frame.slots.map(({ from, to, unobservedMs }) =>
      [from - T, to - T, unobservedMs].map((ms) => ms / MINUTE),
    );
    expect(minutes).toEqual([
      [30, 60, 10],
      [60, 120, 60],
      [120, 135, 0],
    ]);
    expect(frame.slots.map(isUnobserved)).toEqual([false, true, false]);
  });

  it('export a rate with no data as an empty cell', () => {
    const [header, ...rows] = recoveryCsv(frame)
      .trim()
      .split('\r\n')
      .map((line) => line.split(','));
    expect(rows).toHaveLength(3);
    const first = Object.fromEntries(header.map((name, at) => [name, rows[0][at]]));
    expect(first).toMatchObject({
      from: isoIn(frame.zone)(T + 30 * MINUTE),
      tz: frame.zone,
      unobserved_s: '600',
      outages_n: '0',
      outages_rate: '',
    });
  });

  it('mark a value between gaps as lone, zero included', () => {
    const values = [0, null, 1, 1, null, 0.5];
    expect(values.map((_, at) => isLone(values, at))).toEqual([true, false, false, false, false, true]);
  });
});

describe('a rate', () => {
  it('is drawn by the day over a week, not by the hour', () => {
    const buckets = [HOUR, DAY, 7 * DAY, 365 * DAY].map((length) => bucketFor({ from: T, to: T + length }));
    expect(buckets).toEqual(['minute', 'hour', 'day', 'week']);
  });

  it('is never rounded to all or none', () => {
    expect([1, 0.9999, 0.5, 0.0001, 0].map(percent)).toEqual(['100%', '>99.9%', '50%', '<0.1%', '0%']);
    expect(interval(adjustedRateOf(3, 3, 1))).toBe('43.9% to 100%');
  });

  it.each([
    [[95, 100], [60, 100], 'better', 35],
    [[60, 100], [95, 100], 'worse', -35],
    [[3, 3], [1, 3], 'unclear', 66.7],
    [[0, 0], [1, 100], 'not_exercised', null],
    [[100, 100], [0, 0], 'no_baseline', null],
  ])('of %j after %j is %s', ([k, n], [before, of], verdict, points) => {
    expect(compareRates(adjustedRateOf(k, n, 1), adjustedRateOf(before, of, 1))).toEqual({ verdict, points });
  });
});
