import { eq, inArray, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { shareLock } from '@/db/locks';
import { groupMoves } from '@/db/schema/groups';
import { array, type Db, row } from '@/db/sql';
import { bestGroup, candidates, FITS } from '@/lib/agents/group-rules/match';
import { markForRecount } from '@/lib/agents/liveness/recount';

/** How many agents one transaction looks at, and so the most that ingest can be waiting for. */
export const MOVE_BATCH = 2000;

const batchRow = z.object({ seen: z.number(), last: z.number(), moving: z.array(z.number()) });

/**
 * After a group has changed or gone, its members and those that fit it are matched anew. The first batch moves in the
 * caller's transaction, which holds the lock `groups`. The rest of a larger fleet is left to `continueMoves`.
 */
export async function beginMoves(tx: Db, env: string, groupId: number): Promise<void> {
  await tx
    .insert(groupMoves)
    .values({ groupId, env, after: 0 })
    .onConflictDoUpdate({ target: groupMoves.groupId, set: { after: 0 } });
  await moveBatch(tx, env, [groupId], 0);
}

/** One batch, for all the groups of an environment that wait. True if there may be more. */
export async function continueMoves(db: Db): Promise<boolean> {
  const [next] = await db.select().from(groupMoves).limit(1);
  if (!next) return false;
  return db.transaction(async (tx) => {
    await shareLock(tx, 'groups');
    const waiting = await tx
      .select()
      .from(groupMoves)
      .where(eq(groupMoves.env, next.env))
      .for('update', { skipLocked: true });
    if (waiting.length === 0) return false;
    const ids = waiting.map(({ groupId }) => groupId);
    await moveBatch(tx, next.env, ids, Math.min(...waiting.map(({ after }) => after)));
    return true;
  });
}

async function moveBatch(tx: Db, env: string, groupIds: number[], after: number): Promise<void> {
  const changed = array(groupIds, 'int');
  const matched = (condition: SQL, only: SQL): SQL =>
    sql`select a.id, a.group_id, ${bestGroup(sql`g.id`)} as best from ${candidates(condition)} where ${only} offset 0`;
  const isTouched = sql`a.group_id = any(${changed}) or exists (select from groups g where g.id = any(${changed}) and ${FITS})`;
  const { seen, last, moving } = await row(
    tx,
    batchRow,
    sql`with batch as materialized (select id from agents where env = ${env} and id > ${after} order by id limit ${MOVE_BATCH})
        select count(*) as seen, coalesce(max(id), 0) as last, (
          select coalesce(json_agg(id), '[]') from (${matched(sql`id = any(array(select id from batch))`, isTouched)}) m
          where best is distinct from group_id) as moving
        from batch`,
  );
  if (moving.length > 0) {
    const chosen = sql`id = any(${array(moving, 'int')})`;
    // In order of id, as the fast path locks them. Matched again, since a signal may have changed one meanwhile.
    await tx.execute(sql`select from agents where ${chosen} order by id for update`);
    await tx.execute(
      sql`update agents set group_id = m.best, ${markForRecount()} from (${matched(chosen, sql`true`)}) m where agents.id = m.id`,
    );
  }
  const own = inArray(groupMoves.groupId, groupIds);
  if (seen < MOVE_BATCH) await tx.delete(groupMoves).where(own);
  else
    await tx
      .update(groupMoves)
      .set({ after: sql`greatest(${groupMoves.after}, ${last})` })
      .where(own);
}

export const isMoving = async (db: Db, env: string): Promise<boolean> =>
  (await db.$count(groupMoves, eq(groupMoves.env, env))) > 0;
