export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Epoch milliseconds; `from` is included and `to` is not. */
export interface Range {
  from: number;
  to: number;
}

/** The end of what has not ended. */
export const FOR_EVER = Number.MAX_SAFE_INTEGER;

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
export const ceilTo = (time: number, step: number): number => Math.ceil(time / step) * step;
export const iso = (time: number): string => new Date(time).toISOString();
export const isoOrNull = (time: number | null | undefined): string | null => (time == null ? null : iso(time));
