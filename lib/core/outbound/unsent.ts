export type UnsentCause = 'invalid' | 'private' | 'dns' | 'connect' | 'proxy' | 'tls' | 'timeout';

/** A failure before any of a message was written. Its words name a host at most, so they are fit to show and to log. */
export class Unsent extends Error {
  override readonly name = 'Unsent';

  constructor(
    readonly reason: UnsentCause,
    message: string,
  ) {
    super(message);
  }
}

/** By name, since this module is loaded twice. */
export const isUnsent = (error: unknown): error is Unsent => error instanceof Error && error.name === 'Unsent';

/** Only the code of a system error is ever shown: its message may quote a URL or a header. */
export function codeOf(error: unknown): string {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return typeof code === 'string' ? ` (${code})` : '';
}

/** Why no connection was made. With `tls`, whatever is not TCP's own error is the handshake's. */
export function connectionFailure(error: unknown, host: string, deadline: AbortSignal, tls: boolean): Unsent {
  if (isUnsent(error)) return error;
  if (deadline.aborted) return new Unsent('timeout', `The connection to ${host} timed out.`);
  // A name with several addresses fails once for each.
  const isOfTcp = error instanceof AggregateError || (error as NodeJS.ErrnoException).syscall === 'connect';
  return tls && !isOfTcp
    ? new Unsent('tls', `Could not make a secure connection to ${host}${codeOf(error)}.`)
    : new Unsent('connect', `Could not connect to ${host}${codeOf(error)}.`);
}
