import { type SQL, sql } from 'drizzle-orm';
import { array } from '@/db/sql';
import type { FailureClass } from '@/lib/analysis/classify/vocabulary';
import type { OperationOutcome } from '@/lib/events/vocabulary';

/**
 * What is counted, and under which keys. They are stored, so a change here is a change of format.
 *
 * | Metric         | Key                             |
 * | `session_open` | outcome `:` attempts            |
 * | `operation`    | outcome                         |
 * | `named`        | outcome `:` bin `:` operation   |
 * | `failure`      | class `:` outcome `:` fingerprint |
 *
 * `named` has many keys, and is counted for each workspace but not for all together, nor by service.
 */
export const METRICS = ['session_open', 'operation', 'named', 'failure'] as const;
export type Metric = (typeof METRICS)[number];

export function parseFailureKey(key: string): { class: FailureClass; outcome: OperationOutcome; fingerprint: string } {
  const [kind, outcome, fingerprint = ''] = key.split(':');
  return { class: kind as FailureClass, outcome: outcome as OperationOutcome, fingerprint };
}

/** The operation's name comes last, since it may hold colons. One that gave no duration has no bin. */
export function parseNamedKey(key: string): { outcome: string; bin: number | undefined; operation: string } {
  const [outcome = '', bin, ...name] = key.split(':');
  return { outcome, bin: bin ? Number(bin) : undefined, operation: name.join(':') };
}

/** A condition on a row of `events`. */
export const hasOperationName = (name: string): SQL =>
  sql`exists (select from unnest(rollup_keys) rollup
    where strpos(rollup, ${name}) > 0 and substring(rollup from '^named:[^:]*:[^:]*:(.*)$') = ${name})`;

/** A condition on a row of `events`. */
export const hasFailureClass = (classes: readonly FailureClass[]): SQL =>
  sql`exists (select from unnest(rollup_keys) rollup where substring(rollup from '^failure:([^:]*):') = any(${array(classes, 'text')}))`;
