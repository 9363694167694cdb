/** The wait after `failures` failures in a row: half to all of a span that doubles from `baseMs` up to `maxMs`. */
export function backoffDelay(failures: number, baseMs: number, maxMs: number): number {
  return Math.round((Math.min(maxMs, baseMs * 2 ** Math.max(0, failures - 1)) * (1 + Math.random())) / 2);
}

/** The wait that a `Retry-After` header asks for, in seconds or as a date. 0 if it asks for none. */
export function parseRetryAfter(header: string | null | undefined, now: number): number {
  const seconds = Number(header ?? 0);
  return Math.max(0, Number.isNaN(seconds) ? Date.parse(header ?? '') - now : seconds * 1000) || 0;
}

/** Whether an HTTP status may pass by itself. */
export function isRetryableStatus(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}
