import { DateTime, IANAZone } from 'luxon';
import { DAY, floorTo, MINUTE, type Range } from '@/lib/core/time';

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

/** It starts at `from` on each of `days`, and ends at the next `to`. Both are `HH:mm`, on the clock of `tz`. */
export interface Weekly {
  days: (typeof DAYS)[number][];
  from: string;
  to: string;
  tz: string;
}

/** A time of day, counted from midnight. */
const sinceMidnight = (time: string): number => Date.parse(`1970-01-01T${time}Z`);

/**
 * The moments at which the zone's clock reaches or jumps past `wall`, a local time counted as if it were UTC. There
 * are two when the clock is put back over it.
 */
function momentsOf(wall: number, zone: IANAZone): number[] {
  const shown = (time: number): number => time + zone.offset(time) * MINUTE;
  const [one, other] = [wall - zone.offset(wall - DAY) * MINUTE, wall - zone.offset(wall + DAY) * MINUTE];
  if (one === other) return [one];
  const moments: number[] = [];
  for (let time = Math.min(one, other); time <= Math.max(one, other); time += MINUTE)
    if (shown(time - MINUTE) < wall && shown(time) >= wall) moments.push(time);
  return moments;
}

/** When the zone's clock first reaches or jumps past a time of day, on a date such as `2026-03-29`. */
export const reachedAt = (date: string, time: string, tz: string): number =>
  Math.min(...momentsOf(Date.parse(date) + sinceMidnight(time), IANAZone.create(tz)));

/** The windows that overlap `range`, in order. One that a clock change skips whole is left out. */
export function windowsIn({ days, from, to, tz }: Weekly, range: Range): Range[] {
  const zone = IANAZone.create(tz);
  const windows: Range[] = [];
  for (let day = floorTo(range.from, DAY) - 3 * DAY; day < range.to + DAY; day += DAY) {
    const { weekday } = DateTime.fromMillis(day, { zone: 'utc' });
    if (!days.some((name) => DAYS.indexOf(name) + 1 === weekday)) continue;
    windows.push({
      from: Math.min(...momentsOf(day + sinceMidnight(from), zone)),
      to: Math.max(...momentsOf(day + sinceMidnight(to) + (to > from ? 0 : DAY), zone)),
    });
  }
  return windows.filter((window) => window.from < Math.min(window.to, range.to) && window.to > range.from);
}
