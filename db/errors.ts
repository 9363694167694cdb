/** The driver's own words on one line. Drizzle's wrapper repeats the statement and its parameters, which may be private. */
export function driverMessage(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return driverMessage(error.errors[0]);
  if (error instanceof Error && 'params' in error && error.cause) return driverMessage(error.cause);
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ').replace(/\.$/, '');
}

/** The error and its causes, outermost first: Drizzle wraps the driver's, and a host with two addresses fails twice. */
function chainOf(error: unknown): NodeJS.ErrnoException[] {
  if (!(error instanceof Error)) return [];
  return [error, ...chainOf(error instanceof AggregateError ? error.errors[0] : error.cause)];
}

const SQLSTATE = /^(?:\d[\dA-Z]|F0|HV|P0|XX)[\dA-Z]{3}$/;

/** Empty for an error that the database did not raise. */
export const sqlState = (error: unknown): string =>
  chainOf(error).find(({ code = '' }) => SQLSTATE.test(code))?.code ?? '';

/** By SQLSTATE, or by the code that the driver or the socket gives. */
const TEMPORARY = {
  timeout: /^(?:57014|55P03|QUERY_TIMEOUT|QUEUE_TIMEOUT)$/,
  conflict: /^(?:40001|40P01)$/,
  unconfirmed: /^UNCONFIRMED$/,
  read_only: /^25006$/,
  forbidden: /^42501$/,
  disk_full: /^(?:53100|ENOSPC|EDQUOT)$/,
  exhausted: /^53...$/,
  stopped: /^EMBEDDED_STOPPED$/,
  unreachable:
    /^(?:08...|28...|3D000|57P0.|25P03|CONNECT.+|(?:AUTH|SASL|SSL|TLS).+|CANCEL_UNANSWERED|ECONNRESET|ETIMEDOUT|EPIPE)$/,
};
export type TemporaryError = keyof typeof TEMPORARY;

/** The kind of a database error that may end with no change to the request. */
export function temporaryErrorOf(error: unknown): TemporaryError | undefined {
  for (const { code = '', syscall } of chainOf(error)) {
    if (syscall === 'connect' || syscall === 'getaddrinfo') return 'unreachable';
    const kind = (Object.keys(TEMPORARY) as TemporaryError[]).find((name) => TEMPORARY[name].test(code));
    if (kind) return kind;
  }
  return undefined;
}

/** Why a database cannot be used, for the person who started Rollcall. */
export const describeFailure = (error: unknown): string =>
  temporaryErrorOf(error) === 'disk_full'
    ? 'its disk is full. Free some space or enlarge the disk, but delete none of the database’s files'
    : driverMessage(error);
