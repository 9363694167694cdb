import { type SQL, sql } from 'drizzle-orm';
import { takeLock } from '@/db/locks';
import { moveHorizon } from '@/db/partitions';
import { array, type Db } from '@/db/sql';
import { ALL_WORKSPACES, COARSEST, QUARTER } from '@/lib/analysis/rollups/resolutions';
import { DAY, FOR_EVER, floorTo } from '@/lib/core/time';
import { type Change, tableOf } from './recount';
import { RUN_KINDS } from './vocabulary';

// The time that spans cover up to T is the sum of T less each start, less the sum of T less each end. So a rollup needs
// only how many starts and ends it holds, and the sum of their times. On the observed clock, downtime drops out by itself.

export const RESOLUTIONS = [COARSEST, DAY, QUARTER];

const TRAITS = sql`group_id, kind, service, cause, release`;
const ADDING_UP = sql`on conflict (env, resolution, workspace_id, start, ${TRAITS})
  do update set change = span_rollups.change + excluded.change, times = span_rollups.times + excluded.times`;

/** A condition on spans. */
export const HAS_END = sql`ended_at < ${FOR_EVER} and kind <> all(${array(RUN_KINDS, 'text')})`;

/** The starts and ends of changes, as the rows of a rollup would hold them. */
export const stepsOf = (changes: readonly Change[]): SQL => sql`(
  select agent, env, workspace_id, ${TRAITS}, time, sign * step as change, sign * step * observed as times
  from ${tableOf(changes)}
  cross join lateral (values (started_at, observed_from, 1), (ended_at, observed_to, -1)) as s(time, observed, step)
  where step = 1 or (${HAS_END}))`;

/** Call with the lock `spans`. */
export async function addToRollups(tx: Db, changes: readonly Change[]): Promise<void> {
  await tx.execute(sql`insert into span_rollups (env, resolution, workspace_id, start, ${TRAITS}, change, times)
    select env, resolution, place, time - time % resolution, ${TRAITS}, sum(change), sum(times)
    from ${stepsOf(changes)} steps, unnest(${array(RESOLUTIONS, 'int')}) resolution,
      lateral (values (workspace_id), (${ALL_WORKSPACES})) p(place)
    group by 1, 2, 3, 4, ${TRAITS} having sum(change) <> 0 or sum(times) <> 0 order by 1, 2, 3, 4 ${ADDING_UP}`);
}

/** Ends history at `cutoff`. What was under way then is kept as one rollup, at the start of time. */
export async function closeSpansBefore(db: Db, cutoff: number): Promise<void> {
  await db.transaction(async (tx) => {
    await takeLock(tx, 'spans');
    await moveHorizon(tx, 'spans', cutoff);
    await tx.execute(sql`with old as (
        delete from span_rollups where resolution = ${COARSEST} and start > 0 and start < ${floorTo(cutoff, COARSEST)} returning *)
      insert into span_rollups (env, resolution, workspace_id, start, ${TRAITS}, change, times)
      select env, resolution, workspace_id, 0, ${TRAITS}, sum(change), 0 from old
      where kind <> all(${array(RUN_KINDS, 'text')}) group by 1, 2, 3, ${TRAITS} ${ADDING_UP}`);
  });
}

/** A condition on `span_rollups`: no read needs it once history ends at `cutoff`. */
export const isSpent = (cutoff: number): SQL =>
  sql`(change = 0 and times = 0) or (resolution < ${COARSEST} and start < ${floorTo(cutoff, COARSEST)})`;
