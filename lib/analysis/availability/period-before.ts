import { DateTime } from 'luxon';
import type { Range } from '@/lib/core/time';

/** As many months or days of the zone's calendar, if the range is whole ones. Or else as much time. */
export function periodBefore({ from, to }: Range, zone: string): Range {
  const [start, end] = [DateTime.fromMillis(from, { zone }), DateTime.fromMillis(to, { zone })];
  for (const unit of ['month', 'day'] as const) {
    if ([start, end].some((time) => time.startOf(unit).toMillis() !== time.toMillis())) continue;
    const earlier = start.minus({ [unit]: Math.round(end.diff(start, unit).as(unit)) }).startOf(unit);
    return { from: Math.max(earlier.toMillis(), 0), to: from };
  }
  return { from: Math.max(from - (to - from), 0), to: from };
}
