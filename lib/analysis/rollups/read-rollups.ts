import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { all, array, type Columns, type Db, equals, rows, unnest } from '@/db/sql';
import { ceilTo, floorTo } from '@/lib/core/time';
import { EVENT_SERVICE, inService } from '@/lib/events/service';
import type { Metric } from './keys';
import { METRICS } from './keys';
import { ALL_WORKSPACES, coverSlots, type Piece, QUARTER, resolutionsOf } from './resolutions';

export interface RollupQuery {
  env: string;
  metrics: readonly Metric[];
  /** Ascending times. Slot n runs from edge n to edge n + 1. */
  edges: readonly number[];
  workspace_id?: string;
  /** With `by: 'workspace_id'`: only these. */
  workspaces?: readonly string[];
  release?: string;
  /** Not for `named`. */
  service?: string;
  /** Counts each of these apart. */
  by?: 'workspace_id' | 'release';
}

const rollupRow = z.object({
  slot: z.number(),
  /** The workspace or release; empty when not asked for, and for no release. */
  by: z.string(),
  metric: z.enum(METRICS),
  key: z.string(),
  count: z.number(),
});
export type RollupRow = z.infer<typeof rollupRow>;

const PIECE: Columns<Piece> = {
  resolution: ['int', ({ resolution }) => resolution],
  first: ['bigint', ({ from }) => from],
  beyond: ['bigint', ({ to }) => to],
};

/** Exact counts for each slot: from rollups where they fit, and from raw events at the edges. */
export async function readRollups(db: Db, query: RollupQuery): Promise<RollupRow[]> {
  return rows(
    db,
    rollupRow,
    sql`select width_bucket(time, (select ${array(query.edges, 'bigint')})) - 1 as slot, apart as "by", metric, key, sum(count)::bigint as count
        from ${await countsOf(db, query)} counted group by 1, 2, 3, 4 having sum(count) > 0`,
  );
}

/** What `readRollups` adds up, as a table of `time`, `apart`, `metric`, `key` and `count`. A count may be negative. */
export async function countsOf(
  db: Db,
  { env, metrics, edges, workspace_id, workspaces, release, service, by }: RollupQuery,
): Promise<SQL> {
  const [rawFrom, resolutions] = [
    await readHorizon(db, 'events'),
    resolutionsOf(metrics.includes('named') ? 'named' : 'operation'),
  ];
  // Most ranges end now, and then few events follow: it is quicker to count the last quarter whole and take those off.
  const [lastStart = 0, end = 0] = edges.slice(-2);
  const beyond = floorTo(end, QUARTER) >= Math.max(lastStart, rawFrom) ? ceilTo(end, QUARTER) : end;
  const pieces = coverSlots([...edges.slice(0, -1), beyond], resolutions, rawFrom);
  const raw = [
    ...pieces.filter(({ resolution }) => resolution === 0),
    ...(beyond > end ? [{ from: end, to: beyond }] : []),
  ].map(({ from, to }) => sql`(time >= ${from} and time < ${to})`);
  const wanted = array(metrics, 'text');
  const apart = by ? sql`coalesce(${sql.identifier(by)}, '')` : sql`''::text`;
  const inScope =
    by === 'workspace_id' && workspace_id === undefined
      ? sql`workspace_id <> ${ALL_WORKSPACES}`
      : sql`workspace_id = ${workspace_id ?? ALL_WORKSPACES}`;
  const listed = workspaces && sql`workspace_id = any(${array(workspaces, 'text')})`;
  return sql`(
    select t.start as time, ${apart} as apart, t.metric, t.key, t.count
    from ${unnest(
      'piece',
      pieces.filter(({ resolution }) => resolution > 0),
      PIECE,
    )}
    cross join lateral (
      select * from rollups
      where env = ${env} and metric = any(${wanted}) and resolution = piece.resolution
        and ${inScope} and start >= piece.first and start < piece.beyond
        and ${all(listed, equals(sql`release`, release), equals(sql`service`, service))}
      offset 0
    ) t
    union all
    select least(time, ${end - 1}), ${apart}, split_part(rollup, ':', 1), substr(rollup, strpos(rollup, ':') + 1),
      case when time < ${end} then 1 else -1 end
    from events cross join unnest(rollup_keys) as rollup
    where env = ${env} and (${sql.join([sql`false`, ...raw], sql` or `)}) and split_part(rollup, ':', 1) = any(${wanted})
      and ${all(listed, equals(sql`workspace_id`, workspace_id), equals(sql`release`, release), inService(EVENT_SERVICE, service))}
  )`;
}
