import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { workspacesOf } from '@/lib/analysis/search/known-values';
import { readFacets } from '@/lib/analysis/search/read-facets';
import type { Scopes } from './replies';

const workspaceRow = z.object({ workspace_id: z.string(), agents: z.number() });

export async function readScopes(db: Db): Promise<Scopes> {
  const environments: Scopes['environments'] = [];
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
    environments.push({ env, workspaces });
  }
  return { environments };
}
