import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Columns, rows, unnest } from '@/db/sql';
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

/** Some time of one agent, such as its part in an incident. `agent` is the id of its row. */
export interface AgentTime extends Range {
  key: number;
  agent: number;
}

const sumRow = z.object({ key: z.number(), ms: z.number() });

/** For each key, the down time of its agents within their ranges. Ranges of one agent that overlap count twice. */
export async function sumDownTime(ledger: Ledger, times: readonly AgentTime[]): Promise<Map<number, number>> {
  const clock = (time: number): number => observedClock(ledger.observed, withinHistory(ledger, time));
  const columns: Columns<AgentTime> = {
    key: ['bigint', ({ key }) => key],
    agent: ['int', ({ agent }) => agent],
    first: ['bigint', ({ from }) => clock(from)],
    last: ['bigint', ({ to }) => clock(to)],
  };
  const found = await rows(
    ledger.db,
    sumRow,
    sql`with t as (select * from ${unnest('t', times, columns)})
        select key, sum(least(observed_to, last) - greatest(observed_from, first)) as ms
        from ${spansWhere(ledger, sql`agent = any(array(select agent from t)) and ${IS_DOWN}`)} s join t using (agent)
        where observed_to > first and observed_from < last group by 1`,
  );
  return new Map(found.map(({ key, ms }) => [key, ms]));
}
