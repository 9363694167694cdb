import { ROLE_HEADER } from '@/lib/access/auth/caller';
import { signInPath } from '@/lib/access/auth/paths';
import { LAG_HEADER } from '@/lib/core/api/lag-header';
import type { FieldError } from '@/lib/core/api/problem';
import { SECOND } from '@/lib/core/time';
import { reportLag, reportRole } from './reported';

const READ_TIMEOUT_MS = 20 * SECOND;
const WRITE_TIMEOUT_MS = 60 * SECOND;

/** A failed request, with a message fit to show. `status` is 0 when no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors: FieldError[] = [],
  ) {
    super(message);
  }
}

function errorOf(status: number, body: string): ApiError | undefined {
  try {
    const { detail, errors } = JSON.parse(body);
    return typeof detail === 'string' ? new ApiError(status, detail, Array.isArray(errors) ? errors : []) : undefined;
  } catch {
    return undefined; // A proxy's own error page.
  }
}

async function request(url: string, init: RequestInit, timeoutMs: number): Promise<string> {
  const timeout = AbortSignal.timeout(timeoutMs);
  let response: Response;
  let body: string;
  try {
    response = await fetch(url, { ...init, signal: init.signal ? AbortSignal.any([init.signal, timeout]) : timeout });
    body = await response.text();
  } catch {
    const cause = timeout.aborted ? `did not answer within ${timeoutMs / SECOND} s` : 'cannot be reached';
    throw new ApiError(0, `Rollcall ${cause}.`);
  }
  reportRole(response.headers.get(ROLE_HEADER));
  reportLag(response.headers.get(LAG_HEADER));
  if (response.ok) return body;
  if (response.status === 401) location.assign(signInPath(location.pathname + location.search));
  throw errorOf(response.status, body) ?? new ApiError(response.status, `The server answered HTTP ${response.status}.`);
}

export const readText = (url: string, signal?: AbortSignal): Promise<string> =>
  request(url, { signal, cache: 'no-store' }, READ_TIMEOUT_MS);

export const read = async <Reply>(url: string, signal?: AbortSignal): Promise<Reply> =>
  JSON.parse(await readText(url, signal));

/** A write. Throws `ApiError`. Build `url` with `useHref` where the environment matters. */
export async function send<Reply = unknown>(
  method: 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  url: string,
  body?: unknown,
): Promise<Reply> {
  const init = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return JSON.parse((await request(url, init, WRITE_TIMEOUT_MS)) || 'null');
}
