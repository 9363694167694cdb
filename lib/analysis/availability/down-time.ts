import { type SQL, sql } from 'drizzle-orm';
import { all } from '@/db/sql';
import { observedClock } from '@/lib/agents/liveness/observed';
import type { Range } from '@/lib/core/time';
import { inScope, type Ledger, type SpanScope, spansWhere, withinHistory } from './ledger';

export const IS_DOWN = sql`cause <> ''`;

/** The down time of a range, as a table of spans. Each has its observed time within the range as `down_ms`. */
export function downSpans(ledger: Ledger, scope: SpanScope, range: Range, condition?: SQL): SQL {
  const [from, to] = [withinHistory(ledger, range.from), withinHistory(ledger, range.to)];
  const [first, last] = [from, to].map((time) => observedClock(ledger.observed, time));
  const length = sql`least(observed_to, ${last}::bigint) - greatest(observed_from, ${first}::bigint)`;
  const overlaps = sql`ended_at > ${from} and started_at < ${to} and ${length} > 0`;
  return sql`(select *, ${length} as down_ms from ${spansWhere(ledger, all(inScope(ledger, scope), IS_DOWN, overlaps, condition))} s)`;
}
