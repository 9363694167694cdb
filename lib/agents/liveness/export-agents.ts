import type { z } from 'zod';
import type { Db } from '@/db/sql';
import type { Caller } from '@/lib/access/auth/caller';
import { conceal, seesDiagnostics } from '@/lib/access/auth/diagnostics';
import { csvResponse } from '@/lib/core/api/csv';
import { type agentFilter, listAgents } from './list-agents';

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

/** In one read, since an agent that changed state between two pages would be missed or listed twice. */
export async function exportAgents(
  db: Db,
  env: string,
  filter: z.infer<typeof agentFilter>,
  caller: Caller,
  now: number,
): Promise<Response> {
  const { agents } = await listAgents(
    db,
    env,
    { ...filter, limit: 2 ** 31, publicOnly: !seesDiagnostics(caller) },
    now,
  );
  return csvResponse(
    'agents',
    COLUMNS,
    conceal(caller, agents).map((agent) => ({ ...agent, flags: agent.flags.join(' ') })),
  );
}
