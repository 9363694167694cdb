import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { readGroups, type StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { agentInScope, groupInScope, isScoped, noOwnerFilter, scopeFilter } from '@/lib/agents/group-rules/scope';
import { isMoving } from '@/lib/agents/groups/move-agents';
import { readObserved } from '@/lib/agents/liveness/observe';
import { type Observed, observedClock } from '@/lib/agents/liveness/observed';
import { name } from '@/lib/core/api/queries';
import { askedService } from '@/lib/events/service';
import { type Change, isMarked, recount, SPAN_COLUMNS, tableOf } from './recount';

export const spanFilter = {
  workspace_id: name.optional(),
  agent_id: name.optional(),
  ...scopeFilter,
  ...noOwnerFilter,
};
export type SpanScope = z.infer<z.ZodObject<typeof spanFilter>>;

/** A read counts this many agents itself, where the job has not. */
const MOST_RECOUNTED = 5000;

/** The spans of an environment at one moment: those stored, and what the job has yet to change. */
export interface SpanSnapshot {
  db: Db;
  env: string;
  now: number;
  changes: Change[];
  observed: Observed;
  /** Nothing is kept from before this. */
  horizon: number;
  groups: StoredGroup[];
  /** Some changes are not in it. */
  catchingUp: boolean;
}

const idRow = z.object({ id: z.number() });

/** Reads from one snapshot, so that all figures agree. They are right for the agents in `scope`, with no help from any job. */
export function withSnapshot<Result>(
  db: Db,
  env: string,
  scope: SpanScope,
  now: number,
  read: (snapshot: SpanSnapshot) => Promise<Result>,
): Promise<Result> {
  const open = async (tx: Db): Promise<Result> => {
    const observed = await readObserved(tx, 0, now);
    const clock = observedClock(observed, now);
    const groups = await readGroups(tx, groupInScope(env, {}));
    const own = agentsIn(env, poolOf(groups, scope) ? { group: scope.group } : scope);
    // One that is to be counted from the start may have just left the scope.
    const mayHaveLeft = isScoped(scope) ? sql`recount_from = 0` : sql`false`;
    const behind = await rows(
      tx,
      idRow,
      sql`select id from agents where env = ${env} and (${own} or ${mayHaveLeft}) and (
            ${isMarked(clock)} or (due_observed < ${clock} and not silence_noted and lifecycle = 'active' and not crashed)
            or (coalesce(group_id, 0), rules_digest) not in (select id, rules_digest from groups union all select 0, 0))
          limit ${MOST_RECOUNTED + 1}`,
    );
    const ids = behind.slice(0, MOST_RECOUNTED).map(({ id }) => id);
    const { changes, isCut } = await recount(tx, ids, now);
    const horizon = await readHorizon(tx, 'spans');
    const catchingUp = isCut || behind.length > MOST_RECOUNTED || (await isMoving(tx, env));
    return read({ db: tx, env, now, changes, observed, horizon, groups, catchingUp });
  };
  return db.transaction(open, { isolationLevel: 'repeatable read', accessMode: 'read only' });
}

/** A condition on `agents`, which all in the scope meet. */
export const agentsIn = (env: string, scope: SpanScope): SQL =>
  all(equals(sql`workspace_id`, scope.workspace_id), equals(sql`agent_id`, scope.agent_id), agentInScope(env, scope));

/** The groups that a scope leaves in. */
export const groupsIn = (groups: readonly StoredGroup[], scope: SpanScope): StoredGroup[] =>
  groups.filter(
    ({ name, definition: { owner } }) =>
      (scope.group === undefined ? !scope.no_group : name === scope.group) &&
      (scope.owner === undefined ? !(scope.no_owner && owner) : owner === scope.owner),
  );

export const groupOf = (groups: readonly StoredGroup[], scope: SpanScope): StoredGroup | undefined =>
  scope.group === undefined ? undefined : groupsIn(groups, scope)[0];

/** The pool whose own time a scope asks for. One of its members has time of its own. */
export function poolOf(groups: readonly StoredGroup[], scope: SpanScope): StoredGroup | undefined {
  const group = groupOf(groups, scope);
  return group?.definition.min_online && scope.agent_id === undefined ? group : undefined;
}

/** A condition on spans or their rollups, but for the workspace and the agent. */
export function inGroupsAndService({ groups }: SpanSnapshot, scope: SpanScope): SQL {
  const isNamed = (scope.group ?? scope.owner) !== undefined;
  const ids = [...groupsIn(groups, scope).map(({ id }) => id), ...(isNamed ? [] : [0])];
  return all(
    isNamed || scope.no_group || scope.no_owner ? sql`group_id = any(${array(ids, 'int')})` : undefined,
    equals(sql`service`, askedService(scope)),
  );
}

/** A condition on spans. */
export function inScope(snapshot: SpanSnapshot, scope: SpanScope): SQL {
  const { workspace_id, agent_id } = scope;
  const named = sql`select id from agents where env = ${snapshot.env} and ${agentsIn(snapshot.env, { workspace_id, agent_id })}`;
  return all(
    sql`env = ${snapshot.env}`,
    equals(sql`workspace_id`, workspace_id),
    agent_id === undefined ? undefined : sql`agent = any(array(${named}))`,
    inGroupsAndService(snapshot, scope),
  );
}

/** The spans that meet a condition, as a table. */
export function spansWhere({ changes }: Pick<SpanSnapshot, 'changes'>, condition: SQL): SQL {
  const [added, gone] = [1, -1].map((sign) => tableOf(changes.filter((change) => change.sign === sign)));
  return sql`(
    select ${SPAN_COLUMNS} from spans where ${condition} and (agent, started_at) not in (select agent, started_at from ${gone})
    union all select ${SPAN_COLUMNS} from ${added} where ${condition})`;
}

/** Where a range's edge counts: within the history that is kept, and not in the future. */
export const withinHistory = ({ horizon, now }: SpanSnapshot, time: number): number =>
  Math.min(Math.max(time, horizon), now);
