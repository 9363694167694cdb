import { type SQL, sql } from 'drizzle-orm';
import { all } from '@/db/sql';
import { observedClock } from '@/lib/agents/liveness/observed';
import type { Range } from '@/lib/core/time';
import { inScope, type SpanScope, type SpanSnapshot, spansWhere, withinHistory } from './snapshot';

export const IS_DOWN = sql`cause <> ''`;

/** The down time of a range, as a table of spans. Each has its observed time within the range as `down_ms`. */
export function downSpans(snapshot: SpanSnapshot, scope: SpanScope, range: Range, condition?: SQL): SQL {
  const [from, to] = [withinHistory(snapshot, range.from), withinHistory(snapshot, range.to)];
  const [first, last] = [from, to].map((time) => observedClock(snapshot.observed, time));
  const length = sql`least(observed_to, ${last}::bigint) - greatest(observed_from, ${first}::bigint)`;
  const overlaps = sql`ended_at > ${from} and started_at < ${to} and ${length} > 0`;
  return sql`(select *, ${length} as down_ms from ${spansWhere(snapshot, all(inScope(snapshot, scope), IS_DOWN, overlaps, condition))} s)`;
}
