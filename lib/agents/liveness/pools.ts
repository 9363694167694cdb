import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { groupMoves } from '@/db/schema/groups';
import { all, array, type Columns, type Db, rows, unnest } from '@/db/sql';
import { readGroups, type StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { groupBy, sum } from '@/lib/core/collections';
import { SECOND } from '@/lib/core/time';
import { countOnline } from './count-online';
import { readObservedBack } from './observe';
import { observedBefore } from './observed';

export interface ShortPool extends StoredGroup {
  online: number;
  /** Those of its members, and the one that it names. */
  workspaces: string[];
}

const GRACE: Columns<{ pool: StoredGroup; from: number }> = {
  pool_id: ['int', ({ pool }) => pool.id],
  grace_from: ['bigint', ({ from }) => from],
};

const partRow = z.object({
  pool_id: z.number(),
  workspace_id: z.string(),
  online: z.number(),
  /** Those that may well be online: Rollcall was down, or refused their key. */
  unheard: z.number(),
  /** No fewer were online when the grace began. */
  at_least: z.number(),
  /** No more were online at any time since. */
  at_most: z.number(),
  first_at: z.number().nullable(),
});

/** Those of the pools in which too few have been online for all of the grace. It reads only what is stored, so no job need be alive. */
export async function keepShort(db: Db, agents: SQL, pools: readonly StoredGroup[], now: number): Promise<ShortPool[]> {
  if (pools.length === 0) return [];
  const graceOf = ({ definition }: StoredGroup): number => definition.grace_s * SECOND;
  const { gaps } = await readObservedBack(db, Math.max(...pools.map(graceOf)), now);
  const graces = pools.map((pool) => ({ pool, from: observedBefore(gaps, now, graceOf(pool)) }));
  const hasLeft = sql`(crashed or lifecycle = 'stopped')`;
  // The row of one that has gone away no longer tells whether it was failing before.
  const wasOnline = sql`case when greatest(since, release_since) <= grace_from and no_progress_ms < stall_ms and state <> 'retired'
      and grace_from < case when ${hasLeft} then last_signal_at when down_since > last_signal_at then due_at else down_since end
    then not (silence_noted or crashed) or coalesce((
      select ended_at is not null and ended_at <= since from outages where agent = agents.id and started_at <= grace_from
      order by started_at desc limit 1), true) end`;
  const found = await rows(
    db,
    partRow,
    sql`select pool_id, workspace_id, count(*) filter (where state = 'online') as online,
          count(*) filter (where stuck_at is null and not crashed and (state = 'unknown' or (state = 'away' and refused))) as unheard,
          count(*) filter (where ${wasOnline}) as at_least,
          count(*) filter (where case when stuck_at is not null then down_since > grace_from when ${hasLeft} then last_signal_at > grace_from
            else due_at >= grace_from or state = 'unknown' end) as at_most,
          min(first_signal_at) as first_at
        from ${agents} join ${unnest('p', graces, GRACE)} on pool_id = group_id
        where group_id = any(${array(
          pools.map(({ id }) => id),
          'int',
        )}) group by 1, 2`,
  );
  const partsOf = groupBy(found, ({ pool_id }) => pool_id);
  const moving = (await db.select().from(groupMoves)).map(({ groupId }) => groupId);
  const short: ShortPool[] = [];
  for (const { pool, from } of graces) {
    const parts = partsOf.get(pool.id) ?? [];
    const count = (name: 'online' | 'unheard' | 'at_least' | 'at_most'): number => sum(parts, (part) => part[name]);
    const needed = pool.definition.min_online ?? 0;
    if (count('online') + count('unheard') >= needed) continue;
    // Its members are still joining it.
    if (moving.includes(pool.id)) continue;
    // A pool that has only just begun has its grace to fill up.
    if (parts.reduce((first, { first_at }) => Math.min(first, first_at ?? now), pool.createdAt) > from) continue;
    // Only where the two bounds disagree is the members' history read.
    if (from < now && count('at_most') >= needed) {
      if (count('at_least') >= needed) continue;
      const [level] = await countOnline(db, agents, pool.id, [from, now]);
      if ((level?.most ?? 0) >= needed) continue;
    }
    const workspaces = new Set(parts.map(({ workspace_id }) => workspace_id));
    const named = pool.definition.match.workspace_id;
    if (named && !named.includes('*')) workspaces.add(named);
    short.push({ ...pool, online: count('online'), workspaces: [...workspaces] });
  }
  return short;
}

/** Past so many more members than it needs, looking for those online costs as much as counting them all. */
const SPARE_MEMBERS = 50;

/** The short pools among the groups that meet a condition. Of a healthy pool, only as many members are read as it needs. */
export async function findShortPools(db: Db, agents: SQL, condition: SQL, now: number): Promise<ShortPool[]> {
  const needed = sql`(groups.definition::json ->> 'min_online')::int`;
  const mayBeBelow = sql`case when kind = 'pool' then ${needed} > (select count(*) from (
    select from (select state from ${agents} where group_id = groups.id limit 2 * ${needed}::bigint + ${SPARE_MEMBERS}) looked
    where state = 'online' limit ${needed}) enough) end`;
  return keepShort(db, agents, await readGroups(db, all(sql`kind = 'pool'`, condition, mayBeBelow)), now);
}
