import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals } from '@/db/sql';
import { agentInScope, groupInScope, isScoped, type Scope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging, range } from '@/lib/core/api/queries';
import { readIncidents } from './read-incidents';
import type { IncidentList } from './replies';
import { INCIDENT_KINDS, INCIDENT_STATUSES } from './vocabulary';

export const incidentsQuery = z.object({
  ...paging,
  ...range,
  status: z.enum(INCIDENT_STATUSES).optional(),
  kind: z.enum(INCIDENT_KINDS).optional(),
  workspace_id: name.optional(),
  agent_id: name.optional(),
  ...scopeFilter,
});

/** A condition on `incidents`: one of its members is in the scope. */
export function incidentInScope(env: string, query: Scope & { workspace_id?: string; agent_id?: string }): SQL {
  const { workspace_id, agent_id } = query;
  const holds = (condition: SQL): SQL =>
    sql`exists (select from members where incident = incidents.id and ${condition})`;
  const isAgent = sql`agent in (select id from agents
    where ${all(sql`env = ${env}`, equals(sql`workspace_id`, workspace_id), equals(sql`agent_id`, agent_id))})`;
  return all(
    agent_id ? holds(isAgent) : workspace_id ? holds(sql`workspace_id = ${workspace_id}`) : undefined,
    isScoped(query)
      ? holds(sql`(agent in (select id from agents where env = ${env} and ${agentInScope(env, query)})
          or (agent is null and group_name in (select name from groups where ${groupInScope(env, query)})))`)
      : undefined,
  );
}

/** Newest first. A range has no default here, so that an old incident that is still open is never left out. */
export async function listIncidents(db: Db, env: string, query: z.infer<typeof incidentsQuery>): Promise<IncidentList> {
  const { from, to, status } = query;
  const [before] = readCursor(query.cursor, 1) ?? [];
  const matching = all(
    sql`env = ${env}`,
    status && sql`(resolved_at is null) = ${status === 'open'}`,
    equals(sql`kind`, query.kind),
    from === undefined ? undefined : sql`resolved_at is null or resolved_at >= ${from}`,
    to === undefined ? undefined : sql`started_at < ${to}`,
    incidentInScope(env, query),
    before === undefined ? undefined : sql`id < ${before}::bigint`,
  );
  const found = await readIncidents(db, sql`where ${matching} order by id desc limit ${query.limit + 1}`);
  const { page, next_cursor } = paginate(found, query.limit, ({ id }) => [id]);
  return { incidents: page, next_cursor };
}
