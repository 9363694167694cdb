import { type SQL, sql } from 'drizzle-orm';

/**
 * How many operations that name an agent have an unknown commit. `agent` is the name of a table or alias with `env`,
 * `workspace_id` and `agent_id`. It costs one index look-up for an agent with none.
 */
export function unsettledOperations(agent = 'agents'): SQL {
  const of = sql.identifier(agent);
  return sql`(select count(*)::int from need_agents named
    where (named.env, named.workspace_id, named.agent_id) = (${of}.env, ${of}.workspace_id, ${of}.agent_id)
      and (select cleared_at is null and settled_at is null from needs where needs.id = named.need))`;
}
