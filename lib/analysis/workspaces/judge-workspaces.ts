import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, contains, type Db, equals, row, rows } from '@/db/sql';
import { type Scope as AgentScope, agentInScope, groupInScope, isScoped } from '@/lib/agents/group-rules/scope';
import { agentsAt, hasTrait } from '@/lib/agents/liveness/agent-view';
import { findShortPools } from '@/lib/agents/liveness/pools';
import { countByState, STATES } from '@/lib/agents/liveness/states';
import { FAULTS } from '@/lib/analysis/classify/vocabulary';
import { IS_OPEN } from '@/lib/analysis/operations/needs/need-rows';
import type { Metric } from '@/lib/analysis/rollups/keys';
import { countsOf, type RollupQuery } from '@/lib/analysis/rollups/read-rollups';
import { ALL_WORKSPACES } from '@/lib/analysis/rollups/resolutions';
import { workspacesOf } from '@/lib/analysis/search/known-values';
import { groupBy, sum } from '@/lib/core/collections';
import type { Range } from '@/lib/core/time';
import { countPaired } from './count-paired';
import { type Alike, DEFAULT_TARGET, type Facts, judge } from './judge';

export interface Scope extends Range, AgentScope {
  env: string;
  workspace_id?: string;
  release?: string;
  q?: string;
}

export const rollupsOf = ({ env, workspace_id, release, from, to }: Scope): RollupQuery => ({
  env,
  workspace_id,
  release,
  edges: [from, to],
  by: 'workspace_id',
  metrics: ['operation', 'session_open', 'failure'],
});

const isNamed = ({ workspace_id, q }: Scope): SQL =>
  all(equals(sql`workspace_id`, workspace_id), contains(sql`workspace_id`, q?.trim()));

/** Every workspace in scope, judged, in no order. One that was quiet in the range is among them. */
export async function judgeWorkspaces(db: Db, scope: Scope, now: number): Promise<Alike[]> {
  const judged = await agentsAt(db, now);
  const [active, known, pools, agents] = await Promise.all([
    countEvents(db, scope),
    readKnown(db, scope),
    findShortPools(db, judged, groupInScope(scope.env, scope), now),
    countAgents(db, judged, scope),
  ]);
  for (const { ids } of active) for (const id of ids) known.delete(id);
  const counted = [...active, { needs: 0, operations: 0, faults: 0, exhausted: 0, recovered: 0, ids: [...known] }];
  const poolsOf = groupBy(
    pools.flatMap(({ workspaces }) => workspaces),
    (id) => id,
  );
  const withBoth = counted.flatMap(({ exhausted, faults, ids }) => (exhausted > 0 && faults > 0 ? ids : []));
  const paired = await countPaired(db, scope, withBoth);
  const hasOwnFacts = (id: string): boolean => agents.has(id) || poolsOf.has(id) || paired.has(id);

  return counted.flatMap(({ ids, ...counts }) => {
    // A group, an owner or a service picks agents, and with them their workspaces.
    const picked = isScoped(scope) ? ids.filter((id) => agents.has(id)) : ids;
    return [...groupBy(picked, (id) => (hasOwnFacts(id) ? id : ALL_WORKSPACES))].map(([id, alike]) => {
      const own = { short_pools: poolsOf.get(id)?.length ?? 0, paired: paired.get(id) ?? 0 };
      const facts = { ...counts, ...own, ...agentFacts(agents.get(id)) };
      return { ...judge(facts), facts, ids: alike };
    });
  });
}

const agentCount = z.object({
  workspace_id: z.string(),
  state: z.enum(STATES),
  count: z.number(),
  unsteady: z.number(),
  target: z.number().nullable(),
});
type AgentCount = z.infer<typeof agentCount>;

async function countAgents(db: Db, judged: SQL, scope: Scope): Promise<Map<string, AgentCount[]>> {
  const { env, release } = scope;
  const found = await rows(
    db,
    agentCount,
    sql`select workspace_id, state, count(*), count(*) filter (where healthy = 0) as unsteady,
          max(coalesce(group_target, ${DEFAULT_TARGET})) filter (where ${hasTrait('down')}) as target
        from ${judged}
        where env = ${env} and ${all(isNamed(scope), equals(sql`release`, release), agentInScope(env, scope))} group by 1, 2`,
  );
  return groupBy(found, (row) => row.workspace_id);
}

function agentFacts(agents: AgentCount[] = []): Pick<Facts, 'target' | 'agents' | 'unsteady'> {
  const targets = agents.flatMap(({ target }) => target ?? []);
  return {
    target: targets.length > 0 ? Math.max(...targets) : DEFAULT_TARGET,
    agents: countByState(agents),
    unsteady: sum(agents, ({ unsteady }) => unsteady),
  };
}

const knownRow = z.object({ ids: z.array(z.string()).nullable() });

async function readKnown(db: Db, scope: Scope): Promise<Set<string>> {
  const known = workspacesOf(scope.env, scope.workspace_id);
  const { ids } = await row(
    db,
    knownRow,
    sql`select json_agg(workspace_id) as ids from (select distinct workspace_id from (${known}) seen where ${isNamed(scope)}) known`,
  );
  return new Set(ids);
}

const countsRow = z.object({
  needs: z.number(),
  operations: z.number(),
  faults: z.number(),
  exhausted: z.number(),
  recovered: z.number(),
  ids: z.array(z.string()),
});

/** One row for all the workspaces that have the same counts. Sums of floats are exact here, and much the quickest. */
async function countEvents(db: Db, scope: Scope): Promise<z.infer<typeof countsRow>[]> {
  const { env } = scope;
  const total = (metric: Metric | 'needs', ...starts: string[]): SQL => {
    const keys = starts.map((start) => sql`starts_with(key, ${`${start}:`})`);
    const counts = all(sql`metric = ${metric}`, starts.length > 0 ? sql.join(keys, sql` or `) : undefined);
    return sql`coalesce(sum(count::float8) filter (where ${counts}), 0)`;
  };
  // Items outlive retention, so a workspace may be known by them alone.
  return rows(
    db,
    countsRow,
    sql`select needs, operations, faults, exhausted, recovered, json_agg(workspace_id) as ids from (
          select workspace_id collate "C", ${total('needs')} as needs, ${total('operation')} as operations,
            ${total('failure', ...FAULTS)} as faults, ${total('session_open', 'exhausted')} as exhausted,
            ${total('session_open', 'recovered')} as recovered
          from (
            select apart as workspace_id, metric, key, count from ${await countsOf(db, rollupsOf(scope))} counted
            union all select workspace_id, 'needs', null, 1 from needs where env = ${env} and ${IS_OPEN}) counts
          where workspace_id <> ${ALL_WORKSPACES} and ${isNamed(scope)} group by 1) each
        group by 1, 2, 3, 4, 5`,
  );
}
