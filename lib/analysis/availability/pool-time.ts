import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, rows } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { observedClock, unobservedWithin } from '@/lib/agents/liveness/observed';
import type { Range } from '@/lib/core/time';
import { readShortTime } from './short-time';
import { type SpanSnapshot, withinHistory } from './snapshot';
import { noSums, type Sums } from './sum-spans';

/** The part of a range since a pool's first signal, and the spans of that in which too few members were online. */
interface PoolTime {
  life: Range;
  short: Range[];
}

const firstRow = z.object({ pool: z.number(), first_at: z.number() });

/** By the id of each pool that has lived in the range. */
async function readPoolTimes(
  snapshot: SpanSnapshot,
  pools: readonly StoredGroup[],
  range: Range,
): Promise<Map<number, PoolTime>> {
  if (pools.length === 0) return new Map();
  const [from, to] = [withinHistory(snapshot, range.from), withinHistory(snapshot, range.to)];
  const ids = pools.map(({ id }) => id);
  const born = await rows(
    snapshot.db,
    firstRow,
    sql`select group_id as pool, min(first_signal_at) as first_at from agents
        where group_id = any(${array(ids, 'int')}) and first_signal_at < ${to} group by 1`,
  );
  const shortTime = await readShortTime(snapshot, pools, { from, to });
  return new Map(
    born.map(({ pool, first_at }) => {
      const short = shortTime.get(pool)?.filter((stretch) => stretch.to > first_at) ?? [];
      if (short[0]) short[0].from = Math.max(short[0].from, first_at);
      return [pool, { life: { from: Math.max(from, first_at), to }, short }];
    }),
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

/** The observed time of ascending ranges in each slot. */
function sumSlots(ranges: readonly Range[], slots: readonly (Range & { gaps: Range[] })[]): number[] {
  let next = 0;
  return slots.map((slot) => {
    let total = 0;
    for (let range = ranges[next]; range && range.from < slot.to; range = ranges[++next]) {
      const [from, to] = [Math.max(range.from, slot.from), Math.min(range.to, slot.to)];
      if (from < to) total += to - from - unobservedWithin(slot.gaps, from, to);
      if (range.to > slot.to) break;
    }
    return total;
  });
}

/** Each pool's own time in each slot, by id. */
export async function sumPools(
  snapshot: SpanSnapshot,
  pools: readonly StoredGroup[],
  edges: readonly number[],
): Promise<Map<number, Sums[]>> {
  const times = await readPoolTimes(snapshot, pools, { from: edges[0] ?? 0, to: edges.at(-1) ?? 0 });
  const slots = edges.slice(1).map((to, index) => {
    const from = edges[index] ?? to;
    return { from, to, gaps: snapshot.observed.gaps.filter((gap) => gap.from < to && gap.to > from) };
  });
  return new Map(
    pools.map(({ id }) => {
      const { life, short } = times.get(id) ?? NO_LIFE;
      const down = sumSlots(short, slots);
      return [id, sumSlots([life], slots).map((expected, slot) => ({ ...noSums(), expected, down: down[slot] ?? 0 }))];
    }),
  );
}

export const sumPool = async (snapshot: SpanSnapshot, pool: StoredGroup, edges: readonly number[]): Promise<Sums[]> =>
  (await sumPools(snapshot, [pool], edges)).get(pool.id) ?? [];
