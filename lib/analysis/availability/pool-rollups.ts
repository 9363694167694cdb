import { type SQL, sql } from 'drizzle-orm';
import { ifUnlocked, shareLock } from '@/db/locks';
import { readHorizon } from '@/db/partitions';
import { type Db, insertFrom, unnest } from '@/db/sql';
import { readGroups } from '@/lib/agents/group-rules/group-rows';
import { floorTo, HOUR } from '@/lib/core/time';
import type { Change } from './recount';
import { firstChanges, POOLS_A_STATEMENT, packRanges, readShortTime } from './short-time';

/** Voids what the changes put in doubt. Call with the lock `spans`. */
export async function cutPoolRollups(tx: Db, changes: readonly Change[]): Promise<void> {
  const first = [...firstChanges(changes)];
  if (first.length === 0) return;
  const changed = unnest('c', first, { id: ['int', ([id]) => id], time: ['bigint', ([, time]) => time] });
  await tx.execute(sql`update pool_rollups set through = time from ${changed} where pool = id and through > time`);
}

const isBehind = (through: number): SQL => sql`kind = 'pool' and not exists (select from pool_rollups r
  where pool = groups.id and through >= ${through} and r.min_online = (groups.definition::json ->> 'min_online')::int)`;

/** Brings some pools' rollups up to the last whole hour. */
export async function rollUpPools(db: Db, now: number): Promise<void> {
  const through = floorTo(now, HOUR);
  if ((await readGroups(db, isBehind(through))).length === 0) return;
  await ifUnlocked(db, 'spans', async (tx) => {
    await shareLock(tx, 'groups');
    const pools = (await readGroups(tx, isBehind(through))).slice(0, POOLS_A_STATEMENT);
    const range = { from: await readHorizon(tx, 'spans'), to: through };
    const short = await readShortTime({ db: tx, changes: [] }, pools, range);
    await tx.execute(
      sql`${insertFrom('pool_rollups', pools, {
        pool: ['int', ({ id }) => id],
        min_online: ['int', ({ definition }) => definition.min_online],
        through: ['bigint', () => through],
        short: ['json', ({ id }) => packRanges(short.get(id) ?? [])],
      })} on conflict (pool) do update set min_online = excluded.min_online, through = excluded.through, short = excluded.short`,
    );
  });
}
