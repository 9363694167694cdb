import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Columns, rows, unnest } from '@/db/sql';
import { observedClock } from '@/lib/agents/liveness/observed';
import { ALL_WORKSPACES, coverSlots, type Piece, QUARTER } from '@/lib/analysis/rollups/resolutions';
import { groupBy } from '@/lib/core/collections';
import { ceilTo, DAY, floorTo } from '@/lib/core/time';
import { inGroupsAndService, inScope, type SpanScope, type SpanSnapshot, withinHistory } from './snapshot';
import { HAS_END, RESOLUTIONS, stepsOf } from './span-rollups';
import { DOWN_KINDS, SPAN_KINDS } from './vocabulary';

export interface Sums {
  expected: number;
  down: number;
  /** Due runs, and those of them that were in time. */
  due: number;
  ran: number;
}

export const noSums = (): Sums => ({ expected: 0, down: 0, due: 0, ran: 0 });

export function addUp(parts: Iterable<Sums | undefined>): Sums {
  const total = noSums();
  for (const part of parts)
    for (const field of ['expected', 'down', 'due', 'ran'] as const) total[field] += part?.[field] ?? 0;
  return total;
}

export interface SumQuery {
  scope: SpanScope;
  /** Ascending times. Slot n runs from edge n to edge n + 1. */
  edges: readonly number[];
  /** Sums each of these apart. */
  by?: 'group_id' | 'workspace_id' | 'cause' | 'release';
  /** In place of `by`: the name under which each group id is summed. The rest are summed as `''`. */
  groupNames?: readonly [id: number, name: string][];
  /** Only these workspaces. */
  workspaces?: readonly string[];
}

const PIECE: Columns<Piece> = {
  resolution: ['int', ({ resolution }) => resolution],
  first: ['bigint', ({ from }) => from],
  beyond: ['bigint', ({ to }) => to],
};

const stepRow = z.object({
  /** -1 for all that came before the first edge. */
  slot: z.number(),
  by: z.string(),
  kind: z.enum(SPAN_KINDS),
  change: z.number(),
  /** What the starts and ends in the slot add to it. */
  ms: z.number(),
});

/**
 * Local midnights would have every day read by quarter hours. So an edge that is alone in its UTC day moves to the
 * nearer end of that day, and only the quarters that it passes are read, to be put in their right slot.
 */
function nearestDays(edges: readonly number[]): number[] {
  return edges.map((edge, index) => {
    const day = floorTo(edge, DAY);
    const isAlone = (edges[index - 1] ?? -1) < day && (edges[index + 1] ?? edge) >= day + DAY;
    return isAlone && edge % QUARTER === 0 ? floorTo(edge + DAY / 2, DAY) : edge;
  });
}

/**
 * The starts and ends before the last edge: from rollups where they fit, and from spans at the edges. Each counts in
 * its `place`, and is taken off `wrong_place` if it has one.
 */
function stepsBefore(
  snapshot: SpanSnapshot,
  { scope, by, workspaces }: SumQuery,
  edges: readonly number[],
  apart: SQL,
): SQL {
  const [lastStart = 0, end = 0] = edges.slice(-2);
  // One agent has none.
  const hasRollups = scope.agent_id === undefined;
  // Most ranges end now, and then little follows: it is quicker to count the last quarter whole and take that off.
  const beyond = hasRollups && floorTo(end, QUARTER) >= lastStart ? ceilTo(end, QUARTER) : end;
  const resolutions = hasRollups ? RESOLUTIONS : [];
  const moved = hasRollups ? nearestDays(edges) : edges;
  const passed = edges.flatMap((edge, index) => {
    const day = moved[index] ?? edge;
    return day === edge ? [] : { from: Math.min(edge, day), to: Math.max(edge, day), resolution: QUARTER };
  });
  const pieces = [
    ...coverSlots([0, ...moved.slice(0, -1), beyond], resolutions, 0),
    { from: end, to: beyond, resolution: 0 },
  ];
  const [raw, rolled] = [pieces.filter((piece) => !piece.resolution), pieces.filter((piece) => piece.resolution)];
  const named =
    workspaces ?? (scope.workspace_id ? [scope.workspace_id] : by === 'workspace_id' ? undefined : [ALL_WORKSPACES]);
  const matching = all(inScope(snapshot, scope), workspaces && sql`workspace_id = any(${array(workspaces, 'text')})`);
  const workspacesOfRollups = named ? sql`unnest(${array(named, 'text')})` : everyWorkspace(snapshot.env);
  const placeIn = (slots: readonly number[], time = sql`time`): SQL =>
    sql`width_bucket(${time}, (select ${array(slots, 'bigint')}))`;
  const rollupsOf = (
    some: readonly Piece[],
  ): SQL => sql`${unnest('piece', some, PIECE)}, ${workspacesOfRollups} as p(workspace), lateral (
      select start as time, ${apart} as apart, kind, change, times from span_rollups
      where env = ${snapshot.env} and resolution = piece.resolution and workspace_id = workspace and start >= first and start < beyond
        and ${inGroupsAndService(snapshot, scope)} offset 0) r`;
  return sql`
    select ${placeIn(moved)} as place, null::int as wrong_place, apart, kind, change, times from ${rollupsOf(rolled)}
    union all select ${placeIn(edges)}, ${placeIn(moved)}, apart, kind, change, times from ${rollupsOf(passed)}
    union all select ${placeIn(moved, sql`least(time, ${end - 1})`)}, null, apart, kind, sign * change, sign * times
    from ${unnest('piece', raw, PIECE)}, lateral (values (case when first < ${end} then 1 else -1 end)) v(sign), lateral (
      select started_at, ${apart}, kind, 1, observed_from from spans
      where ${matching} and started_at >= first and started_at < beyond
      union all select ended_at, ${apart}, kind, -1, -observed_to from spans
      where ${matching} and ended_at >= first and ended_at < beyond and ${HAS_END} offset 0) s(time, apart, kind, change, times)
    union all select ${placeIn(edges)}, null, ${apart}, kind, change, times from ${stepsOf(snapshot.changes)} steps
    where ${matching} and time < ${end}`;
}

/** One step through the index for each. */
function everyWorkspace(env: string): SQL {
  const after = (place: SQL): SQL => sql`(select min(workspace_id) from span_rollups
    where env = ${env} and resolution = ${RESOLUTIONS[0]} and workspace_id > ${place})`;
  return sql`(with recursive w(id) as (
    select ${after(sql`${ALL_WORKSPACES}`)} union all select ${after(sql`w.id`)} from w where id is not null) select id from w)`;
}

function apartOf({ by, groupNames = [] }: SumQuery): SQL {
  if (by) return sql`${sql.identifier(by)}::text`;
  if (groupNames.length === 0) return sql`''::text`;
  const [ids, names] = [groupNames.map(([id]) => id), groupNames.map(([, name]) => name)];
  return sql`coalesce((${array(names, 'text')})[array_position(${array(ids, 'int')}, group_id)], '')`;
}

/** For each value of `by`, or else for `''`: the exact sums of each slot. */
export async function sumSpans(snapshot: SpanSnapshot, query: SumQuery): Promise<Map<string, Sums[]>> {
  const edges = query.edges.map((edge) => withinHistory(snapshot, edge));
  const clocks = edges.map((edge) => observedClock(snapshot.observed, edge));
  const apart = apartOf(query);
  const found = await rows(
    snapshot.db,
    stepRow,
    sql`select place - 1 as slot, apart as "by", kind, change,
          case when place > 0 then change * (${array(clocks, 'bigint')})[place + 1] - times else 0 end as ms
        from (
          select v.place, apart, kind, sum(sign * change) as change, sum(sign * times) as times
          from (select place, wrong_place, apart, kind, sum(change) as change, sum(times) as times
                from (${stepsBefore(snapshot, query, edges, apart)}) steps group by 1, 2, 3, 4) sums,
            lateral (values (place, 1), (wrong_place, -1)) v(place, sign)
          where v.place is not null group by 1, 2, 3) slots`,
  );
  return new Map([...groupBy(found, ({ by }) => by)].map(([by, steps]) => [by, toSums(steps, clocks)]));
}

function toSums(steps: readonly z.infer<typeof stepRow>[], clocks: readonly number[]): Sums[] {
  const bySlot = groupBy(steps, ({ slot }) => slot);
  const underWay = { expected: 0, down: 0 };
  const sums = clocks.map((end, place): Sums => {
    const length = end - (clocks[place - 1] ?? end);
    const slot = { ...noSums(), expected: underWay.expected * length, down: underWay.down * length };
    for (const { kind, change, ms } of bySlot.get(place - 1) ?? []) {
      const isDown = DOWN_KINDS.some((down) => down === kind);
      for (const field of isDown ? (['expected', 'down'] as const) : kind === 'online' ? (['expected'] as const) : []) {
        slot[field] += ms;
        underWay[field] += change;
      }
      if (kind === 'run') slot.ran += change;
      if (kind === 'run' || kind === 'missed_run') slot.due += change;
    }
    return slot;
  });
  return sums.slice(1);
}
