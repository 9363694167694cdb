import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/sql';
import { DEFAULT_RULES } from '@/lib/agents/group-rules/rules';
import { EARLY_MS } from '@/lib/agents/group-rules/schedule';
import { iso, isoOrNull } from '@/lib/core/time';
import { decideNextStep } from './advice';
import { RECORD_COLUMNS, readRecord, recordRow } from './agent-record';
import { type AgentState, OVERDUE_INTERVALS } from './agent-state';
import { readDueRuns } from './due-runs';
import { observedClock } from './observed';
import { wasRefused } from './refusals';
import type { Agent } from './replies';
import { REPORTED_ITS_END, reportsLate } from './report-delay';
import { STATE_TRAITS, STATES, type State, statesWith, type Trait } from './states';
import { unsettledOperations } from './unsettled';
import { DOUBTFUL_FLAGS, FLAGS, type Flag } from './vocabulary';

const literal = (state: State): SQL => sql.raw(`'${state}'`);

/** A condition on a state, by default that of a row of `agentsAt`. */
export const hasTrait = (trait: Trait, state: SQL = sql`state`): SQL =>
  sql`${state} in (${sql.join(statesWith(trait).map(literal), sql`, `)})`;

/** For sorting, worst first. */
export const orderOf = (state: SQL): SQL =>
  sql`case ${state} ${sql.raw(STATES.map((one) => `when '${one}' then ${STATE_TRAITS[one].order}`).join(' '))} end`;

/** The low bits of a `rank`, which hold a time. */
export const RANK_TIME_BITS = sql.raw('48');

/** An agent's place in every list, worst first, as one number that is cheap to count and sort by. */
export const rankOf = (order: SQL, healthy: SQL, since: SQL): SQL =>
  sql`((((${order}::bigint << 1) | ${healthy}) << ${RANK_TIME_BITS}) | ${since})`;

/** When its last signal came, on the observed clock. */
export const LAST_OBSERVED = sql`(due_observed - due_at + last_signal_at)`;

const STALL_MS = sql`coalesce(stall_ms, ${DEFAULT_RULES.stallMs})`;
/** Its latest heartbeat shows no progress for as long as its group allows. */
export const HAS_HUNG = sql`no_progress_ms >= ${STALL_MS}`;

/** Its group has gone, and it is yet to be matched anew. Its next one may well let it sleep. */
const AWAITS_MOVE = sql`(group_id is not null and group_name is null)`;

/** A condition on an agent and its group. */
export const isPastRetirement = (clock: number): SQL =>
  sql`(${LAST_OBSERVED} + retire_ms <= ${clock} and expect_grace_ms is null)`;

/**
 * The agents with their `state` at `now`: the one place where deadlines become a state. The group's rules are joined as
 * they are now, so a state never waits for a job. An expected agent that was never heard is left out during its grace.
 */
export async function agentsAt(db: Db, now: number): Promise<SQL> {
  const { due, observed } = await readDueRuns(db, now);
  const clock = observedClock(observed, now);
  const overdue = sql`due_observed < ${clock}`;
  const stalledAt = sql`least(case when ${HAS_HUNG} then last_signal_at - no_progress_ms + ${STALL_MS} end, run_since + max_run_ms)`;
  // The first that fits.
  const rules: [State, SQL][] = [
    [
      'retired',
      sql`lifecycle = 'retired' or ${isPastRetirement(clock)} or coalesce(last_signal_at, expect_grace_ms) is null`,
    ],
    [
      'missing',
      sql`last_signal_at is null or last_signal_at + ${EARLY_MS} < run_due_at
        or (lifecycle = 'stopped' and ${LAST_OBSERVED} + expect_grace_ms <= ${clock})`,
    ],
    ['stopped', sql`lifecycle = 'stopped'`],
    ['away', sql`case when crashed then group_kind = 'pool' else ${overdue} and group_kind in ('pool', 'laptops') end`],
    ['failed', sql`crashed`],
    ['silent', sql`${overdue} and not ${wasRefused(clock)}`],
    ['unknown', sql`due_at < ${now}`],
    ['stuck', sql`stuck_at <= ${now}`],
    ['reconnecting', sql`stuck_at is not null`],
    ['stalled', sql`${HAS_HUNG} or run_since + max_run_ms < ${now}`],
  ];
  const beganAt: Partial<Record<State, SQL>> = {
    retired: sql`case when lifecycle = 'retired' then since else coalesce(last_signal_at + retire_ms, created_at) end`,
    missing: sql`case when last_signal_at is null then created_at else least(down_since, run_due_at) end`,
    stopped: sql`since`,
    away: sql`last_signal_at + case when crashed then 0 else (due_at - last_signal_at) / ${OVERDUE_INTERVALS} end`,
    stalled: sql`greatest(since, ${stalledAt})`,
    online: sql`since`,
  };
  const cases = rules.map(([state, fits]) => sql`when ${fits} then ${literal(state)}`);
  const starts = STATES.map((state) => sql`when ${literal(state)} then ${beganAt[state] ?? sql`down_since`}`);
  const inDoubt = sql.join(
    DOUBTFUL_FLAGS.map((flag) => hasFlag(flag, now)),
    sql` or `,
  );
  const ranked = (state: State, healthy = sql`1`): SQL =>
    rankOf(sql.raw(String(STATE_TRAITS[state].order)), healthy, beganAt[state] ?? sql`down_since`);
  const ranks = rules.map(([state, fits]) => sql`when ${fits} then ${ranked(state)}`);
  return sql`(
    select *, ${orderOf(sql`state`)} as state_order, case state ${sql.join(starts, sql` `)} end as state_since,
      case when flags is not null and state = 'online' and (${inDoubt}) then 0 else 1 end as healthy,
      case ${sql.join(ranks, sql` `)} when flags is not null and (${inDoubt}) then ${ranked('online', sql`0`)} else ${ranked('online')} end as rank,
      (live or ${REPORTED_ITS_END} or expect_grace_ms is not null or group_kind is not distinct from 'scheduled')
        and not ${AWAITS_MOVE} as may_page,
      ${wasRefused(clock)} as refused
    from (
      select *, case ${sql.join(cases, sql` `)} else 'online' end as state
      from agents left join (
        select id as group_id, name as group_name, owner, kind as group_kind, rules_digest as group_digest,
          stall_ms, retire_ms, max_run_ms, run_due_at, target as group_target
        from groups left join ${due} using (id) offset 0) g using (group_id)
      where last_signal_at is not null or listed_observed + coalesce(expect_grace_ms, 0) <= ${clock}
    ) judged
  ) agents`;
}

/** A condition on a row of `agentsAt`. */
export function hasFlag(flag: Flag, now: number): SQL {
  if (flag === 'not_retrying') return sql`(state = 'stuck' and retry_due_at < ${now})`;
  return sql`(flags::json ->> ${flag}::text)::bigint >= ${now}`;
}

/** A value from the open outage of a row of `agentsAt`, or null. */
export const ofOpenOutage = (value: SQL): SQL =>
  sql`case when stuck_at is not null then (
        select ${value} from outages o where o.agent = agents.id and o.started_at = agents.down_since) end`;

export const agentRow = recordRow.extend({
  id: z.number(),
  workspace_id: z.string(),
  agent_id: z.string(),
  state: z.enum(STATES),
  state_order: z.number(),
  /** 0 for an agent that is online but in doubt, which sorts it before the others. */
  healthy: z.number(),
  state_since: z.number(),
  /** When its open outage began. */
  outage_since: z.number().nullable(),
  group_name: z.string().nullable(),
  owner: z.string().nullable(),
  flags: z.array(z.enum(FLAGS).nullable()),
  report_delay_ms: z.number().nullable(),
  reports_late: z.boolean(),
  unsettled_operations: z.number(),
});
export type AgentRow = z.infer<typeof agentRow>;

/** One place for each flag, null where the agent does not have it. */
export function flagsColumn(now: number): SQL {
  const flags = FLAGS.map((flag) => sql`case when ${hasFlag(flag, now)} then ${flag}::text end`);
  return sql`json_build_array(${sql.join(flags, sql`, `)})`;
}

/** The columns of an `AgentRow`. */
export const agentColumns = (now: number): SQL =>
  sql`id, workspace_id, agent_id, state, state_order, healthy, state_since, group_name, owner, ${RECORD_COLUMNS},
    case when state = 'silent' or stuck_at is not null then down_since end as outage_since,
    ${flagsColumn(now)} as flags, report_delay_ms, ${reportsLate(now)} as reports_late,
    ${unsettledOperations()} as unsettled_operations`;

/** An outage can pass through several states. For those, `state_since` is the start of the whole outage. */
function sinceOf({ state, state_since }: AgentRow, { last, intervalMs, outage }: AgentState): number {
  if (state === 'missing' || state === 'stalled') return state_since;
  if (state === 'failed') return last?.at ?? state_since;
  if (state === 'silent' || state === 'unknown')
    return last && last.at > state_since ? last.at + intervalMs : state_since;
  return (STATE_TRAITS[state].down && outage?.resumedAt) || state_since;
}

export function toAgent(row: AgentRow): Agent {
  const { agentState } = readRecord(row);
  const { state } = row;
  const offlineSince = STATE_TRAITS[state].expected ? row.outage_since : null;
  const cause = offlineSince !== null ? agentState.outage?.last : undefined;
  const evidence = {
    state,
    flags: row.flags.filter((flag) => flag !== null),
    reason: cause?.reason ?? null,
    http_status: cause?.status ?? null,
    reports_reconnects: agentState.reconnect !== undefined,
    reports_late: row.reports_late,
  };
  return {
    agent_id: row.agent_id,
    workspace_id: row.workspace_id,
    group: row.group_name,
    owner: row.owner,
    ...evidence,
    since: iso(sinceOf(row, agentState)),
    offline_since: isoOrNull(offlineSince),
    next_step: decideNextStep(evidence),
    unsettled_operations: row.unsettled_operations,
    exit_code: agentState.last?.exitCode ?? null,
    no_progress_ms: agentState.noProgressMs ?? 0,
    first_reported_at: isoOrNull(agentState.firstAt),
    last_reported_at: isoOrNull(agentState.last && (state === 'retired' ? agentState.through : agentState.last.at)),
    report_delay_ms: row.report_delay_ms,
    last_accepted_at: isoOrNull(agentState.acceptedAt),
    interval_ms: agentState.intervalMs,
    host: agentState.host ?? null,
    service: agentState.service ?? null,
    release: agentState.release ?? null,
    labels: agentState.labels ?? {},
  };
}
