import { sql } from 'drizzle-orm';
import { arrayLiteral, type Columns, type Db, unnest } from '@/db/sql';
import { type Cause, causeOf } from '@/lib/analysis/classify/cause';
import { admitCauses } from '@/lib/analysis/failures/admit-causes';
import { noteFailures } from '@/lib/analysis/failures/note-failures';
import { wroteOf } from '@/lib/analysis/operations/attempt';
import { noteNeeds } from '@/lib/analysis/operations/needs/note-needs';
import type { Wrote } from '@/lib/analysis/operations/vocabulary';
import { addRollups } from '@/lib/analysis/rollups/add-rollups';
import { rollupKeysOf } from '@/lib/analysis/rollups/keys-of';
import { type Operation, outcomeOf } from '@/lib/events/event';
import type { Entry } from '@/lib/ingest/prepare/entry';

interface Row extends Pick<Entry, 'env' | 'time' | 'digest' | 'event'> {
  cause?: Cause;
  fingerprint?: string;
  wrote?: Wrote;
  rollupKeys: string[];
}

/** A field's value where the event is of the kind in which it is an identifier; elsewhere it is free text. */
const fieldOf = (name: string, ...kinds: Entry['event']['event'][]): Columns<Row>[string] => [
  'text',
  ({ event }) => (kinds.includes(event.event) ? (event[name] as string | undefined) : null),
];

const EVENT: Columns<Row> = {
  time: ['bigint', ({ time }) => time],
  digest: ['bigint', ({ digest }) => digest],
  env: ['text', ({ env }) => env],
  workspace_id: ['text', ({ event }) => event.workspace_id],
  event: ['text', ({ event }) => event.event],
  outcome: ['text', ({ event }) => outcomeOf(event)],
  release: ['text', ({ event }) => event.release],
  agent_id: fieldOf('agent_id', 'reconnect', 'workspace_operation'),
  operation_id: fieldOf('operation_id', 'workspace_operation', 'document_session_open_retry'),
  correlation_id: fieldOf('correlation_id', 'workspace_operation'),
  user_id: fieldOf('user_id', 'workspace_operation'),
  item_id: fieldOf('item_id', 'document_session_open_retry'),
  fingerprint: ['text', ({ fingerprint }) => fingerprint],
  wrote: ['text', ({ wrote }) => wrote],
  rollup_keys: ['text', ({ rollupKeys }) => arrayLiteral(rollupKeys)],
  body: ['json', ({ event }) => JSON.stringify(event)],
};

const NAMES = Object.keys(EVENT).join(', ');

function toRow({ env, time, digest, event }: Entry): Row {
  const isOperation = event.event === 'workspace_operation';
  const cause = isOperation && event.outcome !== 'success' ? causeOf(event) : undefined;
  return { env, time, digest, event, rollupKeys: [], wrote: isOperation ? wroteOf(event) : undefined, cause };
}

/** Stores new events other than heartbeats, with all that is worked out from them. */
export async function storeEvents(tx: Db, entries: readonly Entry[], now: number): Promise<void> {
  if (entries.length === 0) return;
  const stored = entries.map(toRow);
  const failures = stored.filter((row): row is Row & { cause: Cause } => row.cause !== undefined);
  const attempts = stored.filter((row): row is Row & { event: Operation; wrote: Wrote } => row.wrote !== undefined);

  await admitCauses(tx, failures, now);
  for (const row of stored) row.rollupKeys = rollupKeysOf(row);
  await tx.execute(sql`insert into events (${sql.raw(NAMES)})
    select ${sql.raw(NAMES.replace('rollup_keys', 'rollup_keys::text[]'))} from ${unnest('item', stored, EVENT)}`);
  await noteFailures(tx, failures, now);
  await noteNeeds(tx, attempts, now);
  await addRollups(tx, stored);
}
