import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, only } from '@/db/sql';
import { kindOf } from '@/lib/agents/group-rules/definition';
import { findGroup, readGroups, type StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { periodAt } from '@/lib/agents/group-rules/schedule';
import { agentInScope, groupInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { countMembers, type MemberCount } from '@/lib/agents/liveness/count-members';
import { keepShort } from '@/lib/agents/liveness/pools';
import { countByState } from '@/lib/agents/liveness/states';
import { name } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { isMoving } from './move-agents';
import type { Group, GroupList } from './replies';

export const groupsQuery = z.object({
  workspace_id: name.optional().describe('Only groups that can have members there. Their counts stay whole.'),
  ...scopeFilter,
});

export async function listGroups(
  db: Db,
  env: string,
  query: z.infer<typeof groupsQuery>,
  now: number,
): Promise<GroupList> {
  const { workspace_id } = query;
  const agents = await agentsAt(db, now);
  const inScope = all(equals(sql`workspace_id`, workspace_id), agentInScope(env, query));
  const admits = workspace_id === undefined ? undefined : sql`${workspace_id} like coalesce(workspace_like, '%')`;
  const found = await readGroups(db, all(groupInScope(env, query), admits));
  const ids = found.map(({ id }) => id);
  const isCounted = sql`env = ${env} and (group_id = any(${array(ids, 'int')}) or (group_id is null and ${inScope}))`;
  const members = await countMembers(db, agents, isCounted);
  const moving = await isMoving(db, env);
  return {
    as_of: iso(now),
    groups: await toGroups(db, agents, found, members, moving, now),
    ungrouped: summarise(members.get(null) ?? [], moving),
  };
}

export async function describeGroup(db: Db, env: string, name: string, now: number): Promise<Group> {
  const group = await findGroup(db, env, name);
  const agents = await agentsAt(db, now);
  const members = await countMembers(db, agents, sql`group_id = ${group.id}`);
  return only(await toGroups(db, agents, [group], members, await isMoving(db, env), now));
}

const summarise = (members: MemberCount[], moving: boolean): GroupList['ungrouped'] => ({
  counts: countByState(members),
  doubtful: sum(members, ({ doubtful }) => doubtful),
  catching_up: moving || members.some(({ behind }) => behind),
});

async function toGroups(
  db: Db,
  agents: SQL,
  groups: readonly StoredGroup[],
  members: Map<number | null, MemberCount[]>,
  moving: boolean,
  now: number,
): Promise<Group[]> {
  const below = groups.filter(
    ({ id, definition }) => countByState(members.get(id) ?? []).online < (definition.min_online ?? 0),
  );
  const short = new Set((await keepShort(db, agents, below, now)).map(({ id }) => id));
  return groups.map(({ id, name, definition }) => ({
    name,
    ...definition,
    kind: kindOf(definition),
    ...summarise(members.get(id) ?? [], moving),
    status: short.has(id) ? 'short' : 'ok',
    next_run_at: definition.schedule && iso(periodAt(definition.schedule, now).next),
  }));
}
