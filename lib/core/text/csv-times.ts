import { DateTime } from 'luxon';
import { floorTo, iso, MINUTE } from '@/lib/core/time';

/** A zone's offset changes only at a whole quarter hour. */
const STEADY_MS = 15 * MINUTE;

/** Writes times as ISO 8601 on the zone's clock, with its offset. It remembers offsets, which are slow to look up. */
export function isoIn(zone: string): (time: number) => string {
  const offsets = new Map<number, { ms: number; text: string }>();
  return (time) => {
    const start = floorTo(time, STEADY_MS);
    let offset = offsets.get(start);
    if (!offset) {
      const local = DateTime.fromMillis(start, { zone, locale: 'en-US' });
      offset = { ms: local.offset * MINUTE, text: local.offset === 0 ? 'Z' : local.toFormat('ZZ') };
      offsets.set(start, offset);
    }
    return iso(time + offset.ms).slice(0, -1) + offset.text;
  };
}

/** Such as `agents-2026-03-10-1300-Europe_Berlin.csv`. */
export function csvName(name: string, time: number, zone: string): string {
  const clock = DateTime.fromMillis(time, { zone, locale: 'en-US' }).toFormat('yyyy-LL-dd-HHmm');
  return `${name}-${clock}-${zone.replace(/[^\w+-]/g, '_')}.csv`;
}
