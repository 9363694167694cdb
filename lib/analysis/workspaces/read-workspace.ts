import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { all, type Db, equals, rows } from '@/db/sql';
import { isScoped, scopeFilter } from '@/lib/agents/group-rules/scope';
import { CLASSES, FAULTS } from '@/lib/analysis/classify/vocabulary';
import { failureScope, listFailures } from '@/lib/analysis/failures/list-failures';
import { readRollups } from '@/lib/analysis/rollups/read-rollups';
import { Problem } from '@/lib/core/api/problem';
import { name, resolveRange } from '@/lib/core/api/queries';
import { iso } from '@/lib/core/time';
import { judgeWorkspaces } from './judge-workspaces';
import { durationsOf, namedFigures } from './named-figures';
import { readWorkspaces } from './read-workspaces';
import type { WorkspaceDetail } from './replies';

const NAMES = 100;
const DOCUMENTS = 10;
const TOP_FAULTS = 5;
const TOP_OTHERS = 3;

/** As in the list, a group, an owner or a service narrows the agents. */
export const workspaceQuery = failureScope.extend({ workspace_id: name, ...scopeFilter });

const documentRow = z.object({ item_id: z.string(), retried: z.number(), exhausted: z.number(), last_at: z.number() });

export async function readWorkspace(
  db: Db,
  env: string,
  query: z.infer<typeof workspaceQuery>,
  now: number,
): Promise<WorkspaceDetail> {
  const { workspace_id, release } = query;
  const { from, to } = resolveRange(query, now);
  const scope = { ...query, env, from, to };
  const [known] = await judgeWorkspaces(db, scope, now);
  const [workspace] = await readWorkspaces(db, scope, known ? [{ id: workspace_id, facts: known.facts }] : []);
  const why = isScoped(query) ? 'has such agents' : 'is known';
  if (!workspace) throw new Problem(404, `No workspace with that id ${why} in ${env}.`);
  const { group, no_group, owner, service, no_service, ...failures } = query;

  const [rollups, documents, horizon, faults, others] = await Promise.all([
    readRollups(db, { env, workspace_id, release, edges: [from, to], metrics: ['named'] }),
    rows(
      db,
      documentRow,
      sql`select item_id, count(*) as retried, count(*) filter (where outcome = 'exhausted') as exhausted, max(time) as last_at
          from events
          where env = ${env} and workspace_id = ${workspace_id} and time >= ${from} and time < ${to}
            and item_id is not null and ${all(equals(sql`release`, release))}
          group by 1 order by 2 desc, 3 desc, 1 limit ${DOCUMENTS}`,
    ),
    readHorizon(db, 'events'),
    // Apart, so that a flood of wrong paths cannot push a defect off the page.
    listFailures(db, env, { ...failures, class: [...FAULTS], limit: TOP_FAULTS }, now),
    listFailures(
      db,
      env,
      { ...failures, class: CLASSES.filter((kind) => !FAULTS.includes(kind)), limit: TOP_OTHERS },
      now,
    ),
  ]);
  const named = namedFigures(rollups);
  return {
    from: iso(from),
    to: iso(to),
    workspace,
    duration: durationsOf(rollups),
    names: named.length,
    by_name: named.slice(0, NAMES),
    documents: documents.map((row) => ({ ...row, last_at: iso(row.last_at) })),
    documents_from: iso(Math.max(from, horizon)),
    top_failures: [...faults.groups, ...others.groups],
  };
}
