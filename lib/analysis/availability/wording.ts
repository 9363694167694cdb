import { formatCount } from '@/lib/core/text/count';
import { SECOND } from '@/lib/core/time';
import { SHORT } from './vocabulary';

/** A value that is exactly its target may miss it by a hair in floating point. */
const ROUNDING = 1e-10;

/** `target` is in percent. */
export const meetsTarget = (value: number, target: number): boolean => value + ROUNDING >= target / 100;

/** Rounded down, so that a miss never reads as its target, and only no down time is 100%. */
export function formatAvailability(value: number | null): string {
  if (value === null) return 'No data';
  if (value === 1) return '100%';
  const digits = value >= 0.9999 ? 4 : value >= 0.999 ? 3 : 2;
  const steps = 10 ** (digits + 2);
  return `${(Math.min(Math.floor((value + ROUNDING) * steps), steps - 1) / 10 ** digits).toFixed(digits)}%`;
}

/** The budget left in whole percent, rounded down so that an overrun never reads as 0. */
export const percentLeft = (left: number): number => Math.floor(left * 100 + 1e-6);

/** Agent-time. It stays in hours however large it is, so that a column can be added up. */
export function formatLost(ms: number): string {
  const seconds = Math.round(ms / SECOND);
  if (seconds === 0 && ms > 0) return '<1 s';
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ''}`;
  const minutes = Math.round(seconds / 60);
  return `${formatCount(Math.floor(minutes / 60))} h${minutes % 60 ? ` ${minutes % 60} min` : ''}`;
}

export function causeName(cause: string): string {
  if (cause === SHORT) return 'Too few online';
  return /^\d{3}$/.test(cause) ? `HTTP ${cause}` : cause;
}
