import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import { STUCK_INTERVALS } from '@/lib/agents/liveness/agent-state';
import { agentsAt, LAST_OBSERVED } from '@/lib/agents/liveness/agent-view';
import { readObserved } from '@/lib/agents/liveness/observe';
import { observedClock } from '@/lib/agents/liveness/observed';

/** The fold's state of a row of `agents`, as JSON. */
export const RECORD = sql`(select record from agent_records where agent = agents.id)`;
const OF_RECORD = (...path: string[]): SQL =>
  sql`(${RECORD}::json #>> ${`{agentState,${path.join(',')}}`}::text[])::bigint`;

/**
 * The agents that meet a condition, as incidents see them: `agentsAt`, with `seen_state`, `seen_may_page` and `next_at`,
 * the next deadline of that state. An agent whose reports all come late always reads as silent. So it goes by its
 * latest report while they keep coming, and is silent only once they stop.
 */
export async function watchedAgents(db: Db, condition: SQL, now: number): Promise<{ agents: SQL; clock: number }> {
  const clock = observedClock(await readObserved(db, now, now), now);
  const ahead = (observed: SQL): SQL => sql`${observed} + ${now - clock}::bigint`;
  const lateUntil = sql`case when state = 'silent' and late_until is not null then ${ahead(sql`late_until
    - (select unobserved_ms from observation)
    + (select coalesce(sum(ended_at - started_at), 0)::bigint from gaps where ended_at > last_signal_at + report_delay_ms)`)} end`;
  const byReport = sql`case when ${OF_RECORD('acceptedAt')} = last_signal_at then 'online'
    when stuck_at = 0 or ${OF_RECORD('outage', 'startedAt')} + ${STUCK_INTERVALS} * ${OF_RECORD('intervalMs')} <= last_signal_at
    then 'stuck' else 'reconnecting' end`;
  const deadlines = [
    ahead(sql`case when lifecycle = 'active' and not crashed then due_observed + 1 end`),
    ahead(sql`case when lifecycle = 'stopped' then ${LAST_OBSERVED} + expect_grace_ms end`),
    ahead(sql`case when state in ('silent', 'failed', 'missing') then ${LAST_OBSERVED} + retire_ms end`),
    sql`case when lifecycle = 'active' then run_since + max_run_ms + 1 end`,
    sql`case when state in ('stuck', 'reconnecting') then retry_due_at + 1 end`,
    sql`case when state = 'reconnecting' then stuck_at end`,
    sql`reports_until + 1`,
  ].map((deadline) => sql`case when ${deadline} > ${now} then ${deadline} end`);
  const agents = sql`(
    select *, case when reports_until >= ${now} then ${byReport} else state end as seen_state,
      may_page or reports_until is not null as seen_may_page, least(${sql.join(deadlines, sql`, `)}) as next_at
    from (select *, ${lateUntil} as reports_until from (
      select id, env, workspace_id, agent_id, group_name, group_kind, owner, release, host, labels, flags, key_id,
        state, state_since, may_page, refused, lifecycle, crashed, since, down_since, stuck_at, retry_due_at, run_since,
        last_signal_at, due_at, due_observed, expect_grace_ms, retire_ms, max_run_ms, late_until, report_delay_ms
      from ${await agentsAt(db, now)} where ${condition}) agents offset 0) agents) agents`;
  return { agents, clock };
}
