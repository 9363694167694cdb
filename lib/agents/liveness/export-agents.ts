import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, row, rows } from '@/db/sql';
import type { Caller } from '@/lib/access/auth/caller';
import { conceal, seesDiagnostics } from '@/lib/access/auth/diagnostics';
import { csvResponse } from '@/lib/core/api/csv';
import { exportZone } from '@/lib/core/api/queries';
import { chunks } from '@/lib/core/collections';
import { agentColumns, agentRow, agentsAt, toAgent } from './agent-view';
import { agentFilter, matchAgents } from './list-agents';
import { STATES } from './states';

export const exportQuery = agentFilter.extend(exportZone);

const AGENTS_A_READ = 500;
const TIMES = ['since', 'last_reported_at', 'last_accepted_at', 'offline_since'];
const COLUMNS = [
  'workspace_id',
  'agent_id',
  'state',
  'since',
  'flags',
  'reason',
  'http_status',
  'host',
  'release',
  'last_reported_at',
  'last_accepted_at',
  'offline_since',
  'reports_reconnects',
  'next_step',
  'service',
  'group',
  'owner',
  'unsettled_operations',
];

const idsRow = z.object({ ids: z.array(z.number()) });

/** The agents and their order are chosen in one read, since one that changed state between two would be missed or listed twice. */
export async function exportAgents(
  db: Db,
  env: string,
  query: z.infer<typeof exportQuery>,
  caller: Caller,
  now: number,
): Promise<Response> {
  const agents = await agentsAt(db, now);
  const matching = await matchAgents(db, env, { ...query, publicOnly: !seesDiagnostics(caller) }, now);
  const { ids } = await row(
    db,
    idsRow,
    sql`select coalesce(json_agg(id order by rank, id), '[]') as ids from ${agents}
        where ${matching} and state = any(${array(query.state ?? STATES, 'text')})`,
  );

  async function* readPages(): AsyncGenerator<Record<string, unknown>[]> {
    for (const page of chunks(ids, AGENTS_A_READ)) {
      const found = await rows(
        db,
        agentRow,
        sql`select ${agentColumns(now)} from ${agents} where id = any(${array(page, 'int')})
            order by array_position(${array(page, 'int')}, id)`,
      );
      yield conceal(caller, found.map(toAgent)).map((agent) => ({ ...agent, flags: agent.flags.join(' ') }));
    }
  }
  return csvResponse({ name: 'agents', columns: COLUMNS, times: TIMES, zone: query.tz, asOf: now }, readPages());
}
