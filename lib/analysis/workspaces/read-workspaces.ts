import type { Db } from '@/db/sql';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { operationFigures, sessionOpenFigures } from '@/lib/analysis/recovery/figures';
import { parseFailureKey } from '@/lib/analysis/rollups/keys';
import { type RollupRow, readRollups } from '@/lib/analysis/rollups/read-rollups';
import { groupBy, sum } from '@/lib/core/collections';
import { type Facts, faultsOf, judge } from './judge';
import { rollupsOf, type Scope } from './judge-workspaces';
import type { Evidence, Workspace } from './replies';

export interface Named {
  id: string;
  facts: Facts;
}

/** A few workspaces with all their evidence. Each is judged again, so that its reasons agree with its figures. */
export async function readWorkspaces(db: Db, scope: Scope, named: readonly Named[]): Promise<Workspace[]> {
  if (named.length === 0) return [];
  const rollups = await readRollups(db, { ...rollupsOf(scope), workspaces: named.map(({ id }) => id) });
  const byWorkspace = groupBy(rollups, ({ by }) => by);
  return named.map(({ id, facts }) => {
    const evidence = toEvidence(facts, byWorkspace.get(id));
    const { exhausted, recovered } = evidence.session_opens;
    const counts = { operations: evidence.operations.total, faults: faultsOf(evidence), exhausted, recovered };
    return { workspace_id: id, ...judge({ ...facts, ...counts }), ...evidence };
  });
}

function toEvidence({ target, agents, unsteady, needs, short_pools }: Facts, rollups: RollupRow[] = []): Evidence {
  const failed = rollups.filter(({ metric }) => metric === 'failure');
  const byClass = groupBy(failed, ({ key }) => parseFailureKey(key).class);
  return {
    target,
    agents,
    unsteady,
    needs,
    short_pools,
    operations: operationFigures(rollups),
    classes: Object.fromEntries(
      CLASSES.map((kind) => [kind, sum(byClass.get(kind) ?? [], ({ count }) => count)]),
    ) as Evidence['classes'],
    session_opens: sessionOpenFigures(rollups),
  };
}
