import { Cron } from 'croner';
import { LRUCache } from 'lru-cache';
import { DAY, floorTo, HOUR, MINUTE, SECOND } from '@/lib/core/time';

export interface Schedule {
  cron: string;
  tz: string;
}

/** A run that starts this long before its due time still counts. */
export const EARLY_MS = MINUTE;

const parse = ({ cron, tz }: Schedule): Cron => new Cron(cron, { timezone: tz, mode: '5-part', sloppyRanges: true });

/** Why the expression is no schedule, if it is not. */
export function findCronFault(cron: string): string | undefined {
  // The library would take a date for a single run.
  if (!/^[\w @*,/#?-]+$/.test(cron)) return 'Use five cron fields, such as "0 * * * *".';
  try {
    return parse({ cron, tz: 'UTC' }).nextRun(new Date(0)) ? undefined : 'This schedule never runs.';
  } catch (error) {
    return `Use five cron fields, such as "0 * * * *". ${(error as Error).message.replace(/^\w+: /, '')}`;
  }
}

export const dueTimesAfter = (schedule: Schedule, time: number, count: number): number[] =>
  parse(schedule).nextRuns(count, new Date(time)).map(Number);

/** Working one out takes milliseconds, and every read and every member asks for the same few. */
const periods = new LRUCache<string, Period[]>({ max: 2000 });
const PERIODS_A_SCHEDULE = 8;

interface Period {
  /** The latest due time at or before the time asked about, and the first after it. */
  due: number;
  next: number;
}

export function periodAt(schedule: Schedule, time: number): Period {
  const key = `${schedule.tz} ${schedule.cron}`;
  const known = periods.get(key) ?? [];
  const found = known.find(({ due, next }) => due <= time && time < next);
  if (found) return found;
  const cron = parse(schedule);
  const [due = 0] = cron.previousRuns(1, new Date(floorTo(time, SECOND) + SECOND));
  const period = { due: Number(due), next: Number(cron.nextRun(new Date(time)) ?? Number.MAX_SAFE_INTEGER) };
  periods.set(key, [period, ...known].slice(0, PERIODS_A_SCHEDULE));
  return period;
}

/** From when a run that begins belongs to the period's next due time: a minute early, or halfway if they are close together. */
export const cutoffOf = ({ due, next }: Period): number => next - Math.min(EARLY_MS, (next - due) / 2);

/** The due time that a run belongs to. */
export function dueTimeOf(schedule: Schedule, startedAt: number): number {
  const period = periodAt(schedule, startedAt);
  return startedAt >= cutoffOf(period) ? period.next : period.due;
}

/** The longest time between two due times. It looks at each minute of an hour, each hour of a day and each day of a leap year. */
export function longestPeriodOf(schedule: Schedule): number {
  const start = periodAt(schedule, Date.UTC(2028, 0)).next;
  const probes = (step: number, count: number): number[] => Array.from({ length: count }, (_, n) => start + n * step);
  const periods = [...probes(MINUTE, 60), ...probes(HOUR, 24), ...probes(DAY, 366)].map((time) =>
    periodAt(schedule, time),
  );
  return Math.max(...periods.map(({ due, next }) => next - due));
}
