import { DateTime } from 'luxon';
import { type Parsed, quote } from '@/components/shared/filters/range';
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
const EXAMPLES: Record<Unit, string> = { week: '2026-03-02', month: '2026-03' };

function around(unit: Unit, time: DateTime): Period {
  const start = time.startOf(unit);
  return { unit, start, from: start.toMillis(), to: start.endOf(unit).toMillis() + 1 };
}

export const periodAt = (unit: Unit, time: number, zone: string): Period =>
  around(unit, DateTime.fromMillis(time, { zone, locale: 'en-US' }));

export const shift = ({ unit, start }: Period, by: number): Period => around(unit, start.plus({ [unit]: by }));

/** Any day names its week or month. With neither, it is this week. */
export function parsePeriod(params: PeriodParams, zone: string, now: number): Parsed<Period> {
  const unit = params.month ? 'month' : 'week';
  const text = params[unit];
  if (!text) return { value: periodAt(unit, now, zone) };
  const time = DateTime.fromISO(text.trim(), { zone, locale: 'en-US' });
  if (/^\d{4}-/.test(text.trim()) && time.isValid && time.year > 1970) return { value: around(unit, time) };
  return { problem: `“${unit}” must be a date such as ${EXAMPLES[unit]}, not ${quote(text)}.` };
}

export const periodParams = ({ unit, start }: Period): PeriodParams => ({
  week: null,
  month: null,
  [unit]: start.toFormat(FORMATS[unit]),
});

export function periodName({ unit, start }: Period): string {
  if (unit === 'month') return start.toFormat('LLLL yyyy');
  return `${start.toFormat('d LLL')} – ${start.endOf(unit).toFormat('d LLL yyyy')}`;
}
