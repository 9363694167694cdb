import { eq, sql } from 'drizzle-orm';
import { groups } from '@/db/schema/groups';
import { type Columns, type Db, unnest } from '@/db/sql';
import { readGroups } from '@/lib/agents/group-rules/group-rows';
import { readObserved } from '@/lib/agents/liveness/observe';
import { observedClock } from '@/lib/agents/liveness/observed';
import { markForRecount } from '@/lib/agents/liveness/recount';
import { SECOND } from '@/lib/core/time';

/** No group's, so the agent's history is made anew: being expected suspends `retire_after_s`. */
const STALE_DIGEST = -1;

/** A condition on `agents`: it had a row only because it was expected, and nothing needs that row. */
export const IS_UNLISTED = sql`last_signal_at is null and expect_grace_ms is null
  and not exists (select from members where agent = agents.id)`;

const LISTING: Columns<{ workspace_id: string | undefined; agent_id: string; grace_s: number }> = {
  workspace_id: ['text', ({ workspace_id }) => workspace_id],
  agent_id: ['text', ({ agent_id }) => agent_id],
  grace_ms: ['bigint', ({ grace_s }) => grace_s * SECOND],
};

/**
 * Marks the agents that any group expects, and gives a row to those that were never heard. The mark holds whichever
 * group the agent is in, so a group of higher priority cannot swallow the page.
 */
export async function expectAgents(tx: Db, env: string, now: number): Promise<void> {
  const listings = (await readGroups(tx, eq(groups.env, env))).flatMap(({ definition: { match, expect, grace_s } }) =>
    expect.map((agent_id) => ({ workspace_id: match.workspace_id, agent_id, grace_s })),
  );
  const listed = sql`select workspace_id, agent_id, min(grace_ms) as grace_ms from ${unnest('l', listings, LISTING)} group by 1, 2`;
  const clock = observedClock(await readObserved(tx, now, now), now);
  await tx.execute(sql`update agents set expect_grace_ms = null, rules_digest = ${STALE_DIGEST}
    where env = ${env} and expect_grace_ms is not null
      and (workspace_id, agent_id) not in (select workspace_id, agent_id from (${listed}) l)`);
  // One that an incident names stays, as retired, so that the incident keeps what it said.
  await tx.execute(
    sql`delete from agents where env = ${env} and ${IS_UNLISTED} and not exists (select from spans where agent = agents.id)`,
  );
  // One whose time is in the rollups is hidden at once, and removed by the job that takes it out of them.
  await tx.execute(
    sql`update agents set listed_observed = null, ${markForRecount()} where env = ${env} and ${IS_UNLISTED}`,
  );

  const isRelisted = sql`agents.last_signal_at is null and agents.expect_grace_ms is null`;
  await tx.execute(sql`insert into agents (env, workspace_id, agent_id, created_at, listed_observed, expect_grace_ms)
    select ${env}::text, workspace_id, agent_id, ${now}::bigint, ${clock}::bigint, grace_ms from (${listed}) l
    where not exists (select from agents a
      where (a.env, a.workspace_id, a.agent_id, a.expect_grace_ms) = (${env}, l.workspace_id, l.agent_id, l.grace_ms))
    on conflict (env, workspace_id, agent_id) do update set expect_grace_ms = excluded.expect_grace_ms,
      rules_digest = ${STALE_DIGEST},
      created_at = case when ${isRelisted} then excluded.created_at else agents.created_at end,
      listed_observed = case when ${isRelisted} then excluded.listed_observed else agents.listed_observed end`);
}
