import { DateTime } from 'luxon';
import { type Parsed, quote } from '@/components/shared/filters/range';
import { type Period, type PeriodParams, periodAt, type Unit } from '@/lib/analysis/availability/period';

const EXAMPLES: Record<Unit, string> = { week: '2026-03-02', month: '2026-03' };

/** Any day names its week or month. With neither, it is this week. */
export function parsePeriod(params: PeriodParams, zone: string, now: number): Parsed<Period> {
  const unit = params.month ? 'month' : 'week';
  const text = params[unit];
  if (!text) return { value: periodAt(unit, now, zone) };
  const time = DateTime.fromISO(text.trim(), { zone });
  if (/^\d{4}-/.test(text.trim()) && time.isValid && time.year > 1970)
    return { value: periodAt(unit, time.toMillis(), zone) };
  return { problem: `“${unit}” must be a date such as ${EXAMPLES[unit]}, not ${quote(text)}.` };
}
