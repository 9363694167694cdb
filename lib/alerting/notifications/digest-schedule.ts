import { DAYS, reachedAt } from '@/lib/alerting/mutes/windows';
import { type Period, periodAt, periodKey, shift } from '@/lib/analysis/availability/period';
import { invalidField, type Problem } from '@/lib/core/api/problem';
import { type ChannelRow, kindOf } from './channel-rows';
import type { DigestSchedule } from './replies';

type Columns = Pick<ChannelRow, 'digest' | 'digestWeek'>;

export const NO_DIGEST: Columns = { digest: null, digestWeek: '' };

export const takesNoDigest = (kind: string): Problem =>
  invalidField('digest', `A ${kind} channel cannot get a digest. Use email, Slack, Discord or Teams.`);

/** The latest digest that was due by `now`. It covers the whole week before the one in which it is due. */
export function latestDue({ day, time, tz }: DigestSchedule, now: number): { week: Period; dueAt: number } {
  for (let week = periodAt('week', now, tz); ; week = shift(week, -1)) {
    const dueAt = reachedAt(week.start.plus({ days: DAYS.indexOf(day) }).toFormat('yyyy-LL-dd'), time, tz);
    if (dueAt <= now) return { week: shift(week, -1), dueAt };
  }
}

/** Lays a request's schedule over the stored one. A new one starts at its next due time, and a changed one keeps count. */
export function settleDigest(
  kind: string,
  { digest, digestWeek }: Columns,
  given: DigestSchedule | null | undefined,
  now: number,
): Columns {
  if (!given) return { digest: given === null ? null : digest, digestWeek };
  if (!kindOf(kind).sendDigest) throw takesNoDigest(kind);
  const past = digest === null ? periodKey(latestDue(given, now).week) : '';
  return { digest: JSON.stringify(given), digestWeek: past > digestWeek ? past : digestWeek };
}
