import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, rows, unnest } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { observedClock } from '@/lib/agents/liveness/observed';
import { chunks, groupBy, sum } from '@/lib/core/collections';
import type { Range } from '@/lib/core/time';
import { type SpanSnapshot, spansWhere, withinHistory } from './snapshot';
import { noSums, type Sums } from './sum-spans';

/** The part of a range since a pool's first signal, and the spans of that in which too few members were online. */
interface PoolTime {
  life: Range;
  short: Range[];
}

/** A statement has a time limit. */
const POOLS_A_STATEMENT = 20;

const POOL: Columns<StoredGroup> = {
  pool: ['int', ({ id }) => id],
  needed: ['int', ({ definition }) => definition.min_online],
};

const changeRow = z.object({ pool: z.number(), from: z.number(), to: z.number(), is_short: z.boolean() });

/** By the id of each pool that has lived in the range. */
async function readPoolTimes(
  snapshot: SpanSnapshot,
  pools: readonly StoredGroup[],
  range: Range,
): Promise<Map<number, PoolTime>> {
  const [from, to] = [withinHistory(snapshot, range.from), withinHistory(snapshot, range.to)];
  const ids = array(
    pools.map(({ id }) => id),
    'int',
  );
  const online = spansWhere(
    snapshot,
    sql`group_id = any(${ids}) and group_id <> 0 and kind in ('online', 'unknown') and ended_at > ${from} and started_at < ${to}`,
  );
  const changes = await rows(
    snapshot.db,
    changeRow,
    sql`with lives as materialized (
          select pool, needed, greatest(first_at, ${from}::bigint) as began from ${unnest('p', pools, POOL)}
          join (select group_id as pool, min(first_signal_at) as first_at from agents where group_id = any(${ids}) group by 1) a
            using (pool) where first_at is not null),
        steps as (
          select pool, needed, time, sum(change) as change from (
            select pool, needed, time, change from ${online} s join lives on pool = group_id,
              lateral (values (greatest(started_at, began), 1), (ended_at, -1)) as step(time, change)
            union all select pool, needed, began, 0 from lives) s
          where time < ${to} group by 1, 2, 3),
        levels as (select pool, time, sum(change) over (partition by pool order by time) < needed as is_short from steps),
        changes as (select *, lag(is_short) over (partition by pool order by time) as was_short from levels)
        select pool, time as "from", lead(time, 1, ${to}::bigint) over (partition by pool order by time) as "to", is_short
        from changes where is_short is distinct from was_short order by 1, 2`,
  );
  return new Map(
    [...groupBy(changes, ({ pool }) => pool)].map(([id, own]) => [
      id,
      {
        life: { from: own[0]?.from ?? to, to },
        short: own.filter(({ is_short }) => is_short).map(({ from, to }) => ({ from, to })),
      },
    ]),
  );
}

const NO_LIFE: PoolTime = { life: { from: 0, to: 0 }, short: [] };

export const readPoolTime = async (snapshot: SpanSnapshot, pool: StoredGroup, range: Range): Promise<PoolTime> =>
  (await readPoolTimes(snapshot, [pool], range)).get(pool.id) ?? NO_LIFE;

/** The observed time that two ranges share. */
export function observedInBoth({ observed }: SpanSnapshot, a: Range, b: Range): number {
  const [from, to] = [Math.max(a.from, b.from), Math.min(a.to, b.to)];
  return from < to ? observedClock(observed, to) - observedClock(observed, from) : 0;
}

/** Each pool's own time in each slot, by id. How many are online at once cannot be added up, so this reads spans. */
export async function sumPools(
  snapshot: SpanSnapshot,
  pools: readonly StoredGroup[],
  edges: readonly number[],
): Promise<Map<number, Sums[]>> {
  const range = { from: edges[0] ?? 0, to: edges.at(-1) ?? 0 };
  const times = new Map<number, PoolTime>();
  for (const some of chunks(pools, POOLS_A_STATEMENT))
    for (const [id, time] of await readPoolTimes(snapshot, some, range)) times.set(id, time);
  const sumSlots = ({ life, short }: PoolTime): Sums[] =>
    edges.slice(1).map((to, index) => {
      const slot = { from: edges[index] ?? to, to };
      const down = sum(short, (span) => observedInBoth(snapshot, span, slot));
      return { ...noSums(), expected: observedInBoth(snapshot, life, slot), down };
    });
  return new Map(pools.map(({ id }) => [id, sumSlots(times.get(id) ?? NO_LIFE)]));
}

export const sumPool = async (snapshot: SpanSnapshot, pool: StoredGroup, edges: readonly number[]): Promise<Sums[]> =>
  (await sumPools(snapshot, [pool], edges)).get(pool.id) ?? [];
