import { DateTime } from 'luxon';
import type { Range } from '@/lib/core/time';

export const UNITS = ['week', 'month'] as const;
export type Unit = (typeof UNITS)[number];
export type PeriodParams = Record<Unit, string | null>;

/** A week from Monday, or a month, of one zone's calendar. */
export interface Period extends Range {
  unit: Unit;
  start: DateTime;
}

const FORMATS: Record<Unit, string> = { week: 'yyyy-LL-dd', month: 'yyyy-LL' };

function around(unit: Unit, time: DateTime): Period {
  const start = time.startOf(unit);
  return { unit, start, from: start.toMillis(), to: start.endOf(unit).toMillis() + 1 };
}

export const periodAt = (unit: Unit, time: number, zone: string): Period =>
  around(unit, DateTime.fromMillis(time, { zone, locale: 'en-US' }));

export const shift = ({ unit, start }: Period, by: number): Period => around(unit, start.plus({ [unit]: by }));

/** As a link names it. These sort in order of time. */
export const periodKey = ({ unit, start }: Period): string => start.toFormat(FORMATS[unit]);

export const periodParams = (period: Period): PeriodParams => ({
  week: null,
  month: null,
  [period.unit]: periodKey(period),
});

export function periodName({ unit, start }: Period): string {
  if (unit === 'month') return start.toFormat('LLLL yyyy');
  return `${start.toFormat('d LLL')} – ${start.endOf(unit).toFormat('d LLL yyyy')}`;
}
