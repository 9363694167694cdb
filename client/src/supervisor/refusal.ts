import { parseRetryAfter } from '../backoff.js';
import { errorFields } from '../error-fields.js';
import { quietly } from '../quietly.js';

/** A wrong `Retry-After` must not keep an adapter offline for a day. */
const LONGEST_RETRY_AFTER_MS = 300_000;

export interface Refusal {
  reason: string;
  httpStatus?: number | undefined;
  waitMs: number;
}

/** Returns a 2xx response. For any other, throws an error with the `status` and `retryAfter` that the supervisor reads. */
export async function throwIfRefused(response: Response): Promise<Response> {
  const { ok, status, headers } = response;
  if (ok) return response;
  const error = new Error(`HTTP ${status}: ${(await response.text().catch(() => '')).slice(0, 500)}`);
  throw Object.assign(error, { status, retryAfter: headers.get('retry-after') });
}

/** What a thrown value says about the workspace. */
export function readRefusal(error: unknown, step: string): Refusal {
  const read = (name: string): unknown => quietly(() => (error as Record<string, unknown>)[name]);
  const { errorType, errorCode, errorMessage } = errorFields(error);
  const status = Number(read('status') ?? read('statusCode'));
  const httpStatus = status > 99 && status < 600 ? status : undefined;
  let reason = httpStatus ? `${step}_failed` : errorType === 'TimeoutError' ? 'timeout' : 'network_error';
  if (`${errorCode} ${errorMessage}`.includes('session_revoked')) reason = 'session_revoked';
  const waitMs = Math.min(LONGEST_RETRY_AFTER_MS, parseRetryAfter(read('retryAfter') as string, Date.now()));
  return { reason, httpStatus, waitMs: Math.round(waitMs) };
}
