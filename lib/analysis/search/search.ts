import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { contains, type Db, rows } from '@/db/sql';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { STATES } from '@/lib/agents/liveness/states';
import { findOperations } from '@/lib/analysis/operations/find-operations';
import { workspacesOf } from './known-values';
import type { SearchResults } from './replies';
import { unquote } from './unquote';

const BEST = 8;

export const searchQuery = z.object({ q: z.string().trim().min(1).max(400) });

const agentRow = z.object({ workspace_id: z.string(), agent_id: z.string(), state: z.enum(STATES) });
const workspaceRow = z.object({ workspace_id: z.string() });

export async function search(
  db: Db,
  env: string,
  { q }: z.infer<typeof searchQuery>,
  now: number,
): Promise<SearchResults> {
  const id = unquote(q);
  const [{ operations }, agents, workspaces] = await Promise.all([
    findOperations(db, env, { id, limit: BEST }),
    rows(
      db,
      agentRow,
      sql`select workspace_id, agent_id, state from ${await agentsAt(db, now)}
          where env = ${env} and ${contains(sql`agent_id`, id)}
          order by agent_id <> ${id}, state_order, agent_id, workspace_id limit ${BEST}`,
    ),
    rows(
      db,
      workspaceRow,
      sql`select workspace_id from (${workspacesOf(env)}) known where workspace_id <> '' and ${contains(sql`workspace_id`, id)}
          group by 1 order by length(workspace_id), 1 limit ${BEST}`,
    ),
  ]);
  return {
    operations: operations.flatMap(({ workspace_id, ref, operation_id, advice, events }) =>
      events.slice(-1).map(({ operation, time }) => ({
        workspace_id,
        ref,
        operation_id,
        operation: String(operation),
        time,
        verdict: advice.verdict,
      })),
    ),
    agents,
    workspaces,
  };
}
