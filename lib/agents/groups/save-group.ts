import { isDeepStrictEqual } from 'node:util';
import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { groups } from '@/db/schema/groups';
import { type Columns, type Db, insertFrom, row } from '@/db/sql';
import { type Definition, groupName } from '@/lib/agents/group-rules/definition';
import { DEFINITION, findGroup, readGroup } from '@/lib/agents/group-rules/group-rows';
import { check } from '@/lib/core/api/parse';
import { Problem } from '@/lib/core/api/problem';
import { applyGroupsOnce } from './apply-groups';
import { expectAgents } from './expect-agents';
import { describeGroup } from './list-groups';
import { beginMoves } from './move-agents';
import type { Group } from './replies';

const MAX_GROUPS = 1000;

const named = z.object({ name: groupName });
const idRow = z.object({ id: z.number() });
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
    if (!(isAlike('match') && isAlike('priority') && isAlike('expect'))) await beginMoves(tx, env, id);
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
    await beginMoves(tx, env, id);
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
