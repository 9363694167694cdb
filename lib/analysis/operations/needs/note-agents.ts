import { sql } from 'drizzle-orm';
import { type Columns, type Db, insertFrom } from '@/db/sql';
import type { Evidence } from '@/lib/analysis/operations/evidence';
import type { NeedRow } from './need-rows';

const NAMED: Columns<[NeedRow, string]> = {
  need: ['int', ([{ id }]) => id],
  env: ['text', ([{ env }]) => env],
  workspace_id: ['text', ([{ workspaceId }]) => workspaceId],
  agent_id: ['text', ([, agent]) => agent],
};

/** Links these operations' items to every agent that one of their attempts names. */
export async function noteAgents(tx: Db, operations: readonly Evidence[]): Promise<void> {
  const named = operations.flatMap(({ need, attempts }) =>
    [...new Set(attempts.map(({ event }) => event.agent_id))].flatMap((agent): [NeedRow, string][] =>
      need && agent ? [[need, agent]] : [],
    ),
  );
  if (named.length > 0) await tx.execute(sql`${insertFrom('need_agents', named, NAMED)} on conflict do nothing`);
}
