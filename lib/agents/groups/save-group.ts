import { isDeepStrictEqual } from 'node:util';
import { eq, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { groups } from '@/db/schema/groups';
import { array, type Columns, type Db, insertFrom, row, rows, unnest } from '@/db/sql';
import { type Definition, groupName } from '@/lib/agents/group-rules/definition';
import { DEFINITION, findGroup, readGroup } from '@/lib/agents/group-rules/group-rows';
import { bestGroup, candidates, FITS } from '@/lib/agents/group-rules/match';
import { markForRecount } from '@/lib/agents/liveness/recount';
import { check } from '@/lib/core/api/parse';
import { Problem } from '@/lib/core/api/problem';
import { chunks } from '@/lib/core/collections';
import { applyGroupsOnce } from './apply-groups';
import { expectAgents } from './expect-agents';
import { describeGroup } from './list-groups';
import type { Group } from './replies';

const MAX_GROUPS = 1000;
/** Keeps each statement well within its time limit, with many groups and a large fleet. */
const BATCH = 5000;

const named = z.object({ name: groupName });
const idRow = z.object({ id: z.number() });
const moveRow = z.object({ id: z.number(), group_id: z.number().nullable() });
const MOVE: Columns<z.infer<typeof moveRow>> = {
  id: ['int', ({ id }) => id],
  group_id: ['int', ({ group_id }) => group_id],
};
const ASSIGNMENTS = sql.raw(
  Object.keys(DEFINITION)
    .map((column) => `${column} = excluded.${column}`)
    .join(', '),
);

/** Creates the group, or replaces it whole. */
export function saveGroup(db: Db, env: string, name: string, definition: Definition, now: number): Promise<Group> {
  check(named, { name });
  return db.transaction(async (tx) => {
    await lockGroups(tx);
    const before = (await readGroup(tx, env, name))?.definition;
    if (!before && (await tx.$count(groups, eq(groups.env, env))) >= MAX_GROUPS)
      throw new Problem(409, `An environment can have at most ${MAX_GROUPS} groups.`);
    const columns: Columns<Definition> = {
      env: ['text', () => env],
      name: ['text', () => name],
      created_at: ['bigint', () => now],
      ...DEFINITION,
    };
    const { id } = await row(
      tx,
      idRow,
      sql`${insertFrom('groups', [definition], columns)} on conflict (env, name) do update set ${ASSIGNMENTS} returning id`,
    );
    if (before?.expect.length || definition.expect.length > 0) await expectAgents(tx, env, now);
    const isAlike = (field: keyof Definition): boolean => isDeepStrictEqual(before?.[field], definition[field]);
    if (!(isAlike('match') && isAlike('priority') && isAlike('expect'))) await moveAgents(tx, env, id);
    await applyGroupsOnce(tx, now);
    return describeGroup(tx, env, name, now);
  });
}

/** Returns the group as it was. */
export function deleteGroup(db: Db, env: string, name: string, now: number): Promise<Group> {
  return db.transaction(async (tx) => {
    await lockGroups(tx);
    const { id, definition } = await findGroup(tx, env, name);
    const described = await describeGroup(tx, env, name, now);
    await tx.delete(groups).where(eq(groups.id, id));
    if (definition.expect.length > 0) await expectAgents(tx, env, now);
    await moveAgents(tx, env, id);
    await applyGroupsOnce(tx, now);
    return described;
  });
}

/**
 * Whoever folds an agent shares the lock `groups`, so none is matched against groups that are about to change, and none
 * changes what it matches on meanwhile. The fast path changes neither. No incident gathers an agent that is being removed.
 */
async function lockGroups(tx: Db): Promise<void> {
  await takeLock(tx, 'incidents');
  await takeLock(tx, 'groups');
}

/** Matches anew the agents that are in a group or fit it. It finds all moves first, so that heartbeats wait only for the writing. */
async function moveAgents(tx: Db, env: string, groupId: number): Promise<void> {
  const touched = await rows(
    tx,
    idRow,
    sql`select a.id from ${candidates(sql`env = ${env}`)} left join groups g on g.id = ${groupId}
        where a.group_id = ${groupId} or (g.id is not null and ${FITS}) order by 1`,
  );
  const idsOf = (agents: { id: number }[]): SQL =>
    array(
      agents.map(({ id }) => id),
      'int',
    );
  const moves: z.infer<typeof moveRow>[][] = [];
  for (const batch of chunks(touched, BATCH)) {
    // One that joins need only be weighed against the group that it is in.
    const among = sql`(a.group_id = ${groupId} or g.id in (a.group_id, ${groupId}))`;
    moves.push(
      await rows(
        tx,
        moveRow,
        sql`select id, best as group_id from (
              select a.id, a.group_id, ${bestGroup(sql`g.id`, among)} as best from ${candidates(sql`id = any(${idsOf(batch)})`)} offset 0
            ) matched where best is distinct from group_id`,
      ),
    );
  }
  for (const batch of moves) {
    // In order of id, as the fast path locks them.
    await tx.execute(sql`select from agents where id = any(${idsOf(batch)}) order by id for update`);
    await tx.execute(
      sql`update agents set group_id = m.group_id, ${markForRecount()} from ${unnest('m', batch, MOVE)} where agents.id = m.id`,
    );
  }
}
