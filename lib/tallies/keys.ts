import type { OperationOutcome } from '@/lib/events/vocabulary';
import type { FailureClass } from '@/lib/failures/vocabulary';

/**
 * What is counted, and under which keys. They are stored, so a change here is a change of format.
 *
 * | Metric         | Key                             |
 * | `session_open` | outcome `:` attempts            |
 * | `operation`    | outcome                         |
 * | `named`        | outcome `:` operation           |
 * | `duration`     | bin `:` operation               |
 * | `failure`      | class `:` outcome `:` fingerprint |
 */
export type Metric = 'session_open' | 'operation' | 'named' | 'duration' | 'failure';

export function parseFailureKey(key: string): { class: FailureClass; outcome: OperationOutcome; fingerprint: string } {
  const [kind, outcome, fingerprint = ''] = key.split(':');
  return { class: kind as FailureClass, outcome: outcome as OperationOutcome, fingerprint };
}

/** A key of `named` or `duration`. The operation's name comes last, since it may hold colons. */
export function parseNamedKey(key: string): { head: string; operation: string } {
  const colon = key.indexOf(':');
  return { head: key.slice(0, colon), operation: key.slice(colon + 1) };
}
