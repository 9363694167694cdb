import { DateTime } from 'luxon';
import { statusOf } from '@/lib/agents/liveness/causes';
import { durationParts, formatDuration } from '@/lib/core/duration';
import { formatCount } from '@/lib/core/text/count';
import { SECOND } from '@/lib/core/time';

export type Time = string | number;

export const toMs = (time: Time): number => (typeof time === 'number' ? time : Date.parse(time));

export { formatCount };

/** "1 agent", "2,000 agents". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** A share from 0 to 1. Only all is 100%, and only none is 0%. */
export function formatPercent(share: number | null, digits = 0): string {
  if (share === null) return '–';
  const step = 10 ** -digits;
  const percent = share * 100;
  if (share > 0 && percent < step) return `<${step.toFixed(digits)}%`;
  if (share < 1 && percent > 100 - step) return `>${(100 - step).toFixed(digits)}%`;
  return `${percent.toFixed(digits)}%`;
}

export function formatAgo(time: Time, now: number): string {
  const age = now - toMs(time);
  if (age < -5 * SECOND) return `in ${formatDuration(-age)}`;
  return age < SECOND ? 'just now' : `${durationParts(age)[0]?.join(' ')} ago`;
}

/** `pattern` is in Luxon's tokens. */
export const formatTime = (time: Time, zone: string, pattern = 'd LLL yyyy, HH:mm:ss ZZZZ'): string =>
  DateTime.fromMillis(toMs(time), { zone, locale: 'en-US' }).toFormat(pattern);

/** "HTTP 429 · rate_limited"; empty when the sender named neither. */
export function formatCause(reason: string | null, httpStatus: number | null): string {
  const status =
    httpStatus === null || statusOf({ reason: reason ?? undefined }) === httpStatus ? null : `HTTP ${httpStatus}`;
  return [status, reason].filter(Boolean).join(' · ');
}
