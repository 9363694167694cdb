import { eq, min, sql } from 'drizzle-orm';
import { z } from 'zod';
import { agents } from '@/db/schema/liveness';
import { rows } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { observedClock } from '@/lib/agents/liveness/observed';
import { sum } from '@/lib/core/collections';
import type { Range } from '@/lib/core/time';
import { type Ledger, spansWhere, withinHistory } from './ledger';
import { noSums, type Sums } from './sum-spans';

const shortRow = z.object({ from: z.number(), to: z.number() });

/** The part of a range since the pool's first signal, and the spans of that in which too few members were online. */
export async function readPoolTime(
  ledger: Ledger,
  pool: StoredGroup,
  range: Range,
): Promise<{ life: Range; short: Range[] }> {
  const [first] = await ledger.db
    .select({ at: min(agents.firstSignalAt) })
    .from(agents)
    .where(eq(agents.groupId, pool.id));
  const to = withinHistory(ledger, range.to);
  const from = Math.min(Math.max(withinHistory(ledger, range.from), first?.at ?? to), to);
  const online = spansWhere(
    ledger,
    sql`group_id = ${pool.id} and group_id <> 0 and kind in ('online', 'unknown') and ended_at > ${from} and started_at < ${to}`,
  );
  const short = await rows(
    ledger.db,
    shortRow,
    sql`with steps as (
          select time, sum(change) as change from (
            select time, change from ${online} s,
              lateral (values (greatest(started_at, ${from}::bigint), 1), (ended_at, -1)) as step(time, change)
            union all select ${from}::bigint, 0) s
          where time < ${to} group by 1),
        levels as (select time, sum(change) over (order by time) < ${pool.definition.min_online} as is_short from steps),
        turns as (select *, lag(is_short) over (order by time) as was_short from levels)
        select "from", "to" from (
          select time as "from", lead(time, 1, ${to}::bigint) over (order by time) as "to", is_short
          from turns where is_short is distinct from was_short) t
        where is_short order by 1`,
  );
  return { life: { from, to }, short };
}

/** The observed time that two ranges share. */
export function observedInBoth({ observed }: Ledger, a: Range, b: Range): number {
  const [from, to] = [Math.max(a.from, b.from), Math.min(a.to, b.to)];
  return from < to ? observedClock(observed, to) - observedClock(observed, from) : 0;
}

/** A pool's own time in each slot. How many are online at once cannot be added up, so this reads its members' spans. */
export async function sumPool(ledger: Ledger, pool: StoredGroup, edges: readonly number[]): Promise<Sums[]> {
  const { life, short } = await readPoolTime(ledger, pool, { from: edges[0] ?? 0, to: edges.at(-1) ?? 0 });
  return edges.slice(1).map((to, index) => {
    const slot = { from: edges[index] ?? to, to };
    const down = sum(short, (span) => observedInBoth(ledger, span, slot));
    return { ...noSums(), expected: observedInBoth(ledger, life, slot), down };
  });
}
