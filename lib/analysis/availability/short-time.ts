import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, rows, unnest } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { chunks, groupBy } from '@/lib/core/collections';
import type { Range } from '@/lib/core/time';
import type { Change } from './recount';
import { type SpanSnapshot, spansWhere } from './snapshot';

// How many members are online at once cannot be added up. So `pool_rollups` keeps when each pool was short, up to a
// time before which no span has changed since, and only the time after that is read from spans.

/** A statement has a time limit. */
export const POOLS_A_STATEMENT = 20;

const ONLINE_KINDS = ['online', 'unknown'];

const POOL: Columns<StoredGroup> = {
  pool: ['int', ({ id }) => id],
  min_online: ['int', ({ definition }) => definition.min_online],
};

type Spans = Pick<SpanSnapshot, 'db' | 'changes'>;

/** By group id, the first time at which the changes alter how many are online. Ending a span alters nothing before its end. */
export function firstChanges(changes: readonly Change[]): Map<number, number> {
  const online = changes.filter(({ group_id, kind }) => group_id !== 0 && ONLINE_KINDS.includes(kind));
  const first = new Map<number, number>();
  for (const [id, own] of groupBy(online, ({ group_id }) => group_id)) {
    const steps = new Map<number, number>();
    for (const { started_at, ended_at, sign } of own) {
      steps.set(started_at, (steps.get(started_at) ?? 0) + sign);
      steps.set(ended_at, (steps.get(ended_at) ?? 0) - sign);
    }
    for (const [time, step] of steps) if (step !== 0) first.set(id, Math.min(time, first.get(id) ?? time));
  }
  return first;
}

const shortRow = z.object({ pool: z.number(), from: z.number(), to: z.number() });

function readFromSpans(
  spans: Spans,
  pools: readonly StoredGroup[],
  { from, to }: Range,
): Promise<z.infer<typeof shortRow>[]> {
  const ids = pools.map(({ id }) => id);
  const online = spansWhere(
    spans,
    sql`group_id = any(${array(ids, 'int')}) and group_id <> 0 and kind = any(${array(ONLINE_KINDS, 'text')})
        and ended_at > ${from} and started_at < ${to}`,
  );
  return rows(
    spans.db,
    shortRow,
    sql`with pools as (select * from ${unnest('p', pools, POOL)}),
        steps as (
          select pool, time, sum(change) as change from (
            select group_id as pool, time, change from ${online} s,
              lateral (values (greatest(started_at, ${from}::bigint), 1), (ended_at, -1)) as step(time, change)
            union all select pool, ${from}::bigint, 0 from pools) s
          where time < ${to} group by 1, 2),
        levels as (
          select pool, time, sum(change) over (partition by pool order by time) < min_online as is_short
          from steps join pools using (pool)),
        turns as (select *, lag(is_short) over (partition by pool order by time) as was_short from levels)
        select pool, "from", "to" from (
          select pool, time as "from", lead(time, 1, ${to}::bigint) over (partition by pool order by time) as "to", is_short
          from turns where is_short is distinct from was_short) stretches
        where is_short order by 1, 2`,
  );
}

/** As `pool_rollups` holds them. */
export const packRanges = (ranges: readonly Range[]): string =>
  JSON.stringify(ranges.flatMap(({ from, to }) => [from, to]));

function unpackRanges(packed: string, within: Range): Range[] {
  const times = JSON.parse(packed) as number[];
  const ranges: Range[] = [];
  for (let at = 0; at < times.length; at += 2) {
    const from = Math.max(times[at] ?? 0, within.from);
    const to = Math.min(times[at + 1] ?? 0, within.to);
    if (from < to) ranges.push({ from, to });
  }
  return ranges;
}

const rollupRow = z.object({ pool: z.number(), through: z.number(), short: z.string() });

/** By pool id: the stretches of a range with fewer than `min_online` online, also those before its first signal. */
export async function readShortTime(
  spans: Spans,
  pools: readonly StoredGroup[],
  { from, to }: Range,
): Promise<Map<number, Range[]>> {
  const rollups = await rows(
    spans.db,
    rollupRow,
    sql`select pool, through, short from pool_rollups join ${unnest('p', pools, POOL)} using (pool, min_online)
        where through > ${from}`,
  );
  const changedAt = firstChanges(spans.changes);
  const short = new Map(pools.map(({ id }): [number, Range[]] => [id, []]));
  const knownUntil = new Map<number, number>();
  for (const rollup of rollups) {
    const until = Math.max(from, Math.min(to, rollup.through, changedAt.get(rollup.pool) ?? to));
    knownUntil.set(rollup.pool, until);
    short.set(rollup.pool, unpackRanges(rollup.short, { from, to: until }));
  }
  for (const [until, alike] of groupBy(pools, ({ id }) => knownUntil.get(id) ?? from)) {
    if (until >= to) continue;
    for (const some of chunks(alike, POOLS_A_STATEMENT)) {
      for (const { pool, ...stretch } of await readFromSpans(spans, some, { from: until, to })) {
        const last = short.get(pool)?.at(-1);
        if (last?.to === stretch.from) last.to = stretch.to;
        else short.get(pool)?.push(stretch);
      }
    }
  }
  return short;
}
