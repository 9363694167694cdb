import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { kindsOff } from '@/lib/alerting/rules/replies';
import { readAllRules } from '@/lib/alerting/rules/thresholds';
import { workspacesOf } from '@/lib/analysis/search/known-values';
import { readFacets } from '@/lib/analysis/search/read-facets';
import { groupBy, sum } from '@/lib/core/collections';
import type { Scopes } from './replies';

const workspaceRow = z.object({ workspace_id: z.string(), agents: z.number() });
const ownerRow = z.object({ owner: z.string(), workspace_id: z.string().nullable(), agents: z.number() });

export async function readScopes(db: Db): Promise<Scopes> {
  const environments: Scopes['environments'] = [];
  const rulesOf = await readAllRules(db);
  for (const env of (await readFacets(db, 'production', (one) => one !== DEMO_ENV)).environments) {
    const workspaces = await rows(
      db,
      workspaceRow,
      sql`select workspace_id, coalesce(agents, 0) as agents
          from (select distinct workspace_id from (${workspacesOf(env)}) w) known
          left join (select workspace_id, count(*) as agents from agents
            where env = ${env} and lifecycle is distinct from 'retired' group by 1) counted using (workspace_id)
          order by 1`,
    );
    const owned = await rows(
      db,
      ownerRow,
      sql`select owner, a.workspace_id, count(a.id) as agents
          from groups g left join agents a on a.group_id = g.id and a.lifecycle <> 'retired'
          where g.env = ${env} and owner is not null group by 1, 2 order by 1, 2`,
    );
    const owners = [...groupBy(owned, ({ owner }) => owner)].map(([owner, own]) => ({
      owner,
      agents: sum(own, ({ agents }) => agents),
      workspaces: own.flatMap(({ workspace_id, agents }) => (workspace_id === null ? [] : { workspace_id, agents })),
    }));
    environments.push({ env, workspaces, owners, kinds_off: kindsOff(rulesOf(env)) });
  }
  return { environments };
}
