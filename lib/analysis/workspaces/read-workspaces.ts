import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, contains, type Db, equals, rows } from '@/db/sql';
import { type Scope as AgentScope, agentInScope, groupInScope, isScoped } from '@/lib/agents/group-rules/scope';
import { agentsAt, hasTrait } from '@/lib/agents/liveness/agent-view';
import { findShortPools } from '@/lib/agents/liveness/pools';
import { countByState, STATES } from '@/lib/agents/liveness/states';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { IS_OPEN } from '@/lib/analysis/operations/needs/need-rows';
import { operationFigures, sessionOpenFigures } from '@/lib/analysis/recovery/figures';
import { parseFailureKey } from '@/lib/analysis/rollups/keys';
import { type RollupRow, readRollups } from '@/lib/analysis/rollups/read-rollups';
import { ALL_WORKSPACES } from '@/lib/analysis/rollups/resolutions';
import { workspacesOf } from '@/lib/analysis/search/read-facets';
import { groupBy, sum } from '@/lib/core/collections';
import type { Range } from '@/lib/core/time';
import { countPaired } from './count-paired';
import { DEFAULT_TARGET, faultsOf, judge } from './judge';
import type { Evidence, Workspace } from './replies';

interface Scope extends Range, AgentScope {
  env: string;
  workspace_id?: string;
  release?: string;
  q?: string;
}

const agentCount = z.object({
  workspace_id: z.string(),
  state: z.enum(STATES),
  count: z.number(),
  unsteady: z.number(),
  target: z.number().nullable(),
});
type AgentCount = z.infer<typeof agentCount>;

const workspaceRow = z.object({ workspace_id: z.string(), needs: z.number() });

/** Every workspace in scope, judged, in no order. One that was quiet in the range is among them. */
export async function readWorkspaces(db: Db, scope: Scope, now: number): Promise<Workspace[]> {
  const { env, from, to, workspace_id, release, q } = scope;
  const named = all(equals(sql`workspace_id`, workspace_id), contains(sql`workspace_id`, q?.trim()));
  const judged = await agentsAt(db, now);
  const [pools, known, agents, rollups] = await Promise.all([
    findShortPools(db, judged, groupInScope(env, scope), now),
    // Items outlive retention, so a workspace may be known by them alone.
    rows(
      db,
      workspaceRow,
      sql`select workspace_id, sum(needs)::int as needs from (
            select workspace_id, 0 as needs from (${workspacesOf(env)}) seen
            union all select workspace_id, 1 from needs where env = ${env} and ${IS_OPEN}) known
          where workspace_id <> ${ALL_WORKSPACES} and ${named} group by 1`,
    ),
    rows(
      db,
      agentCount,
      sql`select workspace_id, state, count(*), count(*) filter (where healthy = 0) as unsteady,
            max(coalesce(group_target, ${DEFAULT_TARGET})) filter (where ${hasTrait('down')}) as target
          from ${judged}
          where env = ${env} and ${all(named, equals(sql`release`, release), agentInScope(env, scope))} group by 1, 2`,
    ),
    readRollups(db, {
      ...{ env, workspace_id, release, edges: [from, to], by: 'workspace_id' },
      metrics: ['operation', 'session_open', 'failure'],
    }),
  ]);
  const agentsOf = groupBy(agents, (row) => row.workspace_id);
  const rollupsOf = groupBy(rollups, ({ by }) => by);
  // A group, an owner or a service picks agents, and with them their workspaces.
  const picked = isScoped(scope) ? known.filter((row) => agentsOf.has(row.workspace_id)) : known;
  const found = picked.map(({ workspace_id: id, needs }) => ({
    id,
    evidence: toEvidence(
      { needs, short_pools: pools.filter(({ workspaces }) => workspaces.includes(id)).length },
      agentsOf.get(id),
      rollupsOf.get(id),
    ),
  }));
  const withBoth = found.filter(({ evidence }) => evidence.session_opens.exhausted > 0 && faultsOf(evidence) > 0);
  const paired = await countPaired(
    db,
    scope,
    withBoth.map(({ id }) => id),
  );
  return found.map(({ id, evidence }) => ({ workspace_id: id, ...judge(evidence, paired.get(id) ?? 0), ...evidence }));
}

function toEvidence(
  open: Pick<Evidence, 'needs' | 'short_pools'>,
  agents: AgentCount[] = [],
  rollups: RollupRow[] = [],
): Evidence {
  const failed = rollups.filter(({ metric }) => metric === 'failure');
  const byClass = groupBy(failed, ({ key }) => parseFailureKey(key).class);
  const targets = agents.flatMap(({ target }) => target ?? []);
  return {
    target: targets.length > 0 ? Math.max(...targets) : DEFAULT_TARGET,
    agents: countByState(agents),
    unsteady: sum(agents, ({ unsteady }) => unsteady),
    ...open,
    operations: operationFigures(rollups),
    classes: Object.fromEntries(
      CLASSES.map((kind) => [kind, sum(byClass.get(kind) ?? [], ({ count }) => count)]),
    ) as Evidence['classes'],
    session_opens: sessionOpenFigures(rollups),
  };
}
