import type { Logger } from 'pino';
import { sqlState, type TemporaryError, temporaryErrorOf } from '@/db/errors';
import { databaseAway, isProblem, Problem, problemReply, type Reply } from './problem';

const TEMPORARY: Record<Exclude<TemporaryError, 'unreachable'>, string> = {
  timeout: 'The database query timed out. Try again, or request less data.',
  conflict: 'The request conflicted with another database transaction. Try again.',
  unconfirmed: 'The database’s synchronous standby did not confirm the change. It may or may not be saved.',
  read_only: 'The database is read-only, so changes cannot be saved.',
  forbidden: 'Rollcall’s database user is missing a required permission.',
  disk_full: 'The database is out of disk space. Rollcall resumes by itself when there is room.',
  exhausted: 'The database is out of memory or connections.',
  stopped: 'The embedded database stopped, and Rollcall is restarting it. See the server log for the cause.',
};

export const diskFull = (): Problem => new Problem(503, TEMPORARY.disk_full, 2);

/** Names the kind of an error's cause, and quotes nothing of it: 503 where waiting may help, or else 500. */
export function problemOf(error: unknown): Problem {
  if (isProblem(error)) return error;
  const kind = temporaryErrorOf(error);
  if (kind) return kind === 'unreachable' ? databaseAway() : new Problem(503, TEMPORARY[kind], 2);
  const code = sqlState(error);
  if (code) {
    return new Problem(500, `The database rejected a statement (SQLSTATE ${code}). See the server log for the cause.`);
  }
  return new Problem(500, 'Internal error in Rollcall. See the server log for the cause.');
}

/** For senders, which drop their events on a 500. */
export const problemToRetry = (error: unknown): Problem =>
  isProblem(error) ? error : new Problem(503, problemOf(error).message, 2);

/** The reply to a request that threw. All but a refusal is logged, without the query, which may hold a token. */
export function failureReply(log: Logger, request: Request, error: unknown): Reply {
  if (!isProblem(error)) log.error({ err: error, path: new URL(request.url).pathname }, 'A request failed');
  return problemReply(problemOf(error));
}
