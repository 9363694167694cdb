import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Columns, rows, unnest } from '@/db/sql';
import { observedClock } from '@/lib/agents/liveness/observed';
import { ALL_WORKSPACES, coverSlots, type Piece, QUARTER } from '@/lib/analysis/rollups/resolutions';
import { groupBy } from '@/lib/core/collections';
import { ceilTo, floorTo } from '@/lib/core/time';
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

/** The starts and ends before `end`: from rollups where they fit, and from spans at the edges. */
function stepsBefore(
  snapshot: SpanSnapshot,
  { scope, by, workspaces }: SumQuery,
  edges: readonly number[],
  apart: SQL,
): SQL {
  const [lastStart = 0, end = 0] = edges.slice(-2);
  // Most ranges end now, and then little follows: it is quicker to count the last quarter whole and take that off.
  const beyond = scope.agent_id === undefined && floorTo(end, QUARTER) >= lastStart ? ceilTo(end, QUARTER) : end;
  // One agent has no rollups.
  const resolutions = scope.agent_id === undefined ? RESOLUTIONS : [];
  const pieces = [
    ...coverSlots([0, ...edges.slice(0, -1), beyond], resolutions, 0),
    { from: end, to: beyond, resolution: 0 },
  ];
  const [raw, rolled] = [pieces.filter((piece) => !piece.resolution), pieces.filter((piece) => piece.resolution)];
  const places =
    workspaces ?? (scope.workspace_id ? [scope.workspace_id] : by === 'workspace_id' ? undefined : [ALL_WORKSPACES]);
  const matching = all(inScope(snapshot, scope), workspaces && sql`workspace_id = any(${array(workspaces, 'text')})`);
  const placesOfRollups = places ? sql`unnest(${array(places, 'text')})` : everyWorkspace(snapshot.env);
  return sql`
    select r.* from ${unnest('piece', rolled, PIECE)}, ${placesOfRollups} as p(place), lateral (
      select start as time, ${apart} as apart, kind, change, times from span_rollups
      where env = ${snapshot.env} and resolution = piece.resolution and workspace_id = place and start >= first and start < beyond
        and ${inGroupsAndService(snapshot, scope)} offset 0) r
    union all select least(time, ${end - 1}), apart, kind, sign * change, sign * times
    from ${unnest('piece', raw, PIECE)}, lateral (values (case when first < ${end} then 1 else -1 end)) v(sign), lateral (
      select started_at, ${apart}, kind, 1, observed_from from spans
      where ${matching} and started_at >= first and started_at < beyond
      union all select ended_at, ${apart}, kind, -1, -observed_to from spans
      where ${matching} and ended_at >= first and ended_at < beyond and ${HAS_END} offset 0) s(time, apart, kind, change, times)
    union all select time, ${apart}, kind, change, times from ${stepsOf(snapshot.changes)} steps where ${matching} and time < ${end}`;
}

/** One step through the index for each. */
function everyWorkspace(env: string): SQL {
  const after = (place: SQL): SQL => sql`(select min(workspace_id) from span_rollups
    where env = ${env} and resolution = ${RESOLUTIONS[0]} and workspace_id > ${place})`;
  return sql`(with recursive w(id) as (
    select ${after(sql`${ALL_WORKSPACES}`)} union all select ${after(sql`w.id`)} from w where id is not null) select id from w)`;
}

/** For each value of `by`, or else for `''`: the exact sums of each slot. */
export async function sumSpans(snapshot: SpanSnapshot, query: SumQuery): Promise<Map<string, Sums[]>> {
  const edges = query.edges.map((edge) => withinHistory(snapshot, edge));
  const clocks = edges.map((edge) => observedClock(snapshot.observed, edge));
  const apart = query.by ? sql`${sql.identifier(query.by)}::text` : sql`''::text`;
  const found = await rows(
    snapshot.db,
    stepRow,
    sql`select place - 1 as slot, apart as "by", kind, change,
          case when place > 0 then change * (${array(clocks, 'bigint')})[place + 1] - times else 0 end as ms
        from (
          select width_bucket(time, (select ${array(edges, 'bigint')})) as place, apart, kind, sum(change) as change, sum(times) as times
          from (${stepsBefore(snapshot, query, edges, apart)}) steps group by 1, 2, 3) slots`,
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
