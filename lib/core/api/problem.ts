import { STATUS_CODES } from 'node:http';

/** A reply, free of any HTTP library, so that Next.js and the bare server can both send it. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
}

/** What is wrong with one field or parameter. `field` is its path, as in `to.0`, or empty for the whole body. */
export interface FieldError {
  field: string;
  message: string;
}

/** A refusal whose message is meant for the caller. */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly status: number,
    detail: string,
    readonly retryAfterS?: number,
    readonly errors?: FieldError[],
  ) {
    super(detail);
  }
}

const MOST_ERRORS = 5;

export function invalidFields(found: FieldError[]): Problem {
  const errors = found.slice(0, MOST_ERRORS);
  const detail = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  return new Problem(400, detail, undefined, errors);
}

export const invalidField = (field: string, message: string): Problem => invalidFields([{ field, message }]);

/** By name, since this module is loaded twice and `instanceof` does not cross between the copies. */
export const isProblem = (error: unknown): error is Problem => error instanceof Error && error.name === 'Problem';

export const shuttingDown = (): Problem => new Problem(503, 'Rollcall is shutting down. Try again shortly.', 2);

export const databaseAway = (): Problem => new Problem(503, 'The database is not answering. Try again shortly.', 2);

export function jsonReply(status: number, body: unknown): Reply {
  return {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' },
    body: JSON.stringify(body),
  };
}

export function problemReply({ status, message, retryAfterS, errors }: Problem): Reply {
  const reply = jsonReply(status, {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    detail: message,
    errors,
  });
  reply.headers['content-type'] = 'application/problem+json';
  if (status === 401) reply.headers['www-authenticate'] = 'Bearer';
  if (retryAfterS) reply.headers['retry-after'] = String(retryAfterS);
  return reply;
}

export const toResponse = ({ status, headers, body }: Reply): Response => new Response(body, { status, headers });
