import { type SQL, sql } from 'drizzle-orm';
import { type Columns, type Db, deleteFor, insertAll, unnest } from '@/db/sql';
import type { Placement } from '@/lib/agents/group-rules/place-agents';
import type { Range } from '@/lib/core/time';
import type { AgentRecord, LockedAgent } from './agent-record';
import type { AgentState } from './agent-state';
import { askForChecks } from './checks';
import { type Deadlines, deadlinesOf, flagsOf } from './deadlines';
import { fastPathProfile } from './fast-path';
import { type Past, type Present, present } from './fold';
import { readObserved } from './observe';
import { type Observed, observedClock } from './observed';
import { RAW_SPAN } from './raw-spans';
import { isCalm, markForRecount } from './recount';
import type { ReleaseInterval, ReleaseUse } from './release-intervals';
import { failureOf } from './repeated-failure';
import { DELAY_ASSIGNMENTS } from './report-delay';
import { changeOutages, type OutagePlan, planOutages, saveOutages } from './save-outages';
import type { Signal } from './signal';

/** One run of the fold over one agent. */
export interface Pass extends Past {
  agent: LockedAgent;
  agentState: AgentState;
  /** The stored outages that began from here on came from what this pass has folded anew. */
  rewriteFrom: number;
  /** As the agent was where this pass began. */
  settledUntil: number;
  wasCalm: boolean;
  failure: string | undefined;
  refusals: Range[];
  /** The last signal that it folded, unless that was stale. */
  latest?: Signal;
  /** The key that the agent now sends with, if this pass has learnt it. */
  keyId?: string;
  /** How late the agent's latest signal arrived, if it has just done so. */
  delayMs?: number;
  /** What its group was matched on, before this pass. */
  matchedOn: string | undefined;
  placement: Placement;
  releaseIntervals: ReleaseInterval[];
  adopted: ReleaseUse[];
  checkpoints: { through: number; agentState: string }[];
}

type Result = Pass & { state: Present; plan: OutagePlan; deadlines: Deadlines; repeats: boolean };

/** Its signals failed just as the one before, under the same rules. */
function onlyRepeats(pass: Pass, { retiredAt }: Present, { isRegrouped }: OutagePlan, now: number): boolean {
  const { failure, latest, agent, agentState, placement, ended, spans } = pass;
  if (failure === undefined || !latest || retiredAt !== undefined || ended.length + spans.length > 0) return false;
  return !isRegrouped && agent.groupId === placement.groupId && failure === failureOf(agentState, now);
}

/** From when the pass may have changed the agent's spans, if it has. */
function changedFrom({
  agent,
  placement,
  plan,
  state,
  wasCalm,
  repeats,
  ended,
  spans,
  settledUntil,
}: Result): number | undefined {
  if (plan.isRegrouped || agent.groupId !== placement.groupId) return 0;
  const isUneventful = wasCalm && isCalm(state.agentState) && ended.length + spans.length + state.refused.length === 0;
  if ((repeats || isUneventful) && state.retiredAt === undefined && !placement.rules.schedule) return undefined;
  // A run that stops now may have been given up for lost.
  return placement.rules.schedule
    ? spans.reduce((earliest, { from }) => Math.min(earliest, from), settledUntil)
    : settledUntil;
}

/** The fold's state shows neither a silence nor a retirement, so only the row can tell that one was undone. */
const RECOUNT_FROM = sql`case when agents.service is distinct from r.service then 0
  when agents.silence_noted or agents.lifecycle = 'retired' then least(r.settled_until, r.changed_from) else r.changed_from end`;

const AGENT: Columns<Result> = {
  id: ['int', ({ agent }) => agent.id],
  repeats: ['boolean', ({ repeats }) => repeats],
  rewrite_from: ['bigint', ({ repeats, rewriteFrom }) => (repeats ? null : rewriteFrom)],
  key_id: ['text', ({ keyId }) => keyId],
  delay_ms: ['bigint', ({ delayMs }) => delayMs],
  interval_ms: ['bigint', ({ agentState }) => agentState.intervalMs],
  stall_ms: ['bigint', ({ placement }) => placement.rules.stallMs],
  settled_until: ['bigint', ({ settledUntil }) => settledUntil],
  changed_from: ['bigint', changedFrom],
  record: [
    'json',
    ({ agentState, agent: { retirements, profile } }) =>
      JSON.stringify({ agentState, retirements, profile } satisfies AgentRecord),
  ],
  unsaved: ['int', ({ agentState }) => agentState.unsaved],
  blips: ['int', ({ agentState }) => agentState.blips ?? 0],
  no_progress_ms: ['bigint', ({ agentState }) => agentState.noProgressMs ?? 0],
  crashed: ['boolean', ({ agentState }) => agentState.last?.exitCode !== undefined],
  fast_path_profile: ['bigint', ({ latest, state }) => fastPathProfile(latest, state)],
  group_id: ['int', ({ placement }) => placement.groupId],
  rules_digest: ['bigint', ({ placement }) => placement.rulesDigest],
  lifecycle: ['text', ({ deadlines }) => deadlines.lifecycle],
  first_signal_at: ['bigint', ({ agentState }) => agentState.firstAt],
  last_signal_at: ['bigint', ({ agentState }) => agentState.last?.at],
  release_since: ['bigint', ({ agentState }) => agentState.releaseSince],
  run_since: ['bigint', ({ deadlines }) => deadlines.runSince],
  since: ['bigint', ({ deadlines }) => deadlines.since],
  down_since: ['bigint', ({ deadlines }) => deadlines.downSince],
  due_at: ['bigint', ({ deadlines }) => deadlines.dueAt],
  due_observed: ['bigint', ({ deadlines }) => deadlines.dueObserved],
  silence_noted: ['boolean', ({ state }) => state.overdue],
  stuck_at: ['bigint', ({ deadlines }) => deadlines.stuckAt],
  retry_due_at: ['bigint', ({ deadlines }) => deadlines.retryDueAt],
  flags: ['json', ({ deadlines }) => flagsOf(deadlines)],
  labels: ['json', ({ agentState }) => agentState.labels && JSON.stringify(agentState.labels)],
  host: ['text', ({ agentState }) => agentState.host],
  service: ['text', ({ agentState }) => agentState.service],
  release: ['text', ({ agentState }) => agentState.release],
};

/** The columns before these are only for the statement's other parts. */
const ASSIGNMENTS = sql.raw(
  Object.keys(AGENT)
    .slice(Object.keys(AGENT).indexOf('unsaved'))
    .map((column) => `${column} = r.${column}`)
    .join(', '),
);

const RELEASE_INTERVAL: Columns<ReleaseInterval & { agent: LockedAgent }> = {
  agent: ['int', ({ agent }) => agent.id],
  env: ['text', ({ agent }) => agent.env],
  workspace_id: ['text', ({ agent }) => agent.workspace_id],
  started_at: ['bigint', ({ from }) => from],
  ended_at: ['bigint', ({ to }) => to],
  service: ['text', ({ service }) => service],
  release: ['text', ({ release }) => release],
};

const CHECKPOINT: Columns<{ agent: number; through: number; agentState: string }> = {
  agent: ['int', ({ agent }) => agent],
  through: ['bigint', ({ through }) => through],
  agent_state: ['json', ({ agentState }) => agentState],
};

const deleteReplaced = (table: string): SQL =>
  deleteFor(sql`r`, table, sql`o.agent = r.id and o.started_at >= r.rewrite_from`);

export async function savePasses(tx: Db, passes: readonly Pass[], observed: Observed, now: number): Promise<void> {
  const gaps = await readGapsFor(tx, passes, now);
  const results = passes.map((pass): Result => {
    const { agent, ended, placement, refusals } = pass;
    const state = present(pass.agentState, { gaps: observed.gaps, refusals, retirements: agent.retirements }, now);
    const plan = planOutages(agent, placement, state.outage ? [...ended, state.outage] : ended, gaps, now);
    const open = plan.outages.find(({ ending }) => ending === 'open');
    const deadlines = deadlinesOf(state, open, placement.rules, observed, now);
    return Object.assign(pass, { state, plan, deadlines, repeats: onlyRepeats(pass, state, plan, now) });
  });
  await tx.execute(sql`
    with r as (select * from ${unnest('r', results, AGENT)}),
    recorded as (insert into agent_records select id, record from r on conflict (agent) do update set record = excluded.record),
    ${changeOutages(deleteReplaced('outages'))},
    raw as (${deleteReplaced('raw_outages')}),
    checked as (${askForChecks(now)})
    update agents set ${ASSIGNMENTS}, ${DELAY_ASSIGNMENTS}, ${markForRecount(RECOUNT_FROM)},
      key_id = coalesce(r.key_id, agents.key_id),
      live = r.due_observed >= ${observedClock(observed, now)}
        or (live and (agents.lifecycle <> 'stopped' or agents.last_signal_at = r.last_signal_at))
    from r where agents.id = r.id`);

  await saveOutages(
    tx,
    results.flatMap(({ repeats, plan }) => (repeats ? [] : plan)),
    gaps,
    now,
  );
  await insertAll(
    tx,
    'release_intervals',
    passes.flatMap(({ agent, releaseIntervals }) => releaseIntervals.map((interval) => ({ ...interval, agent }))),
    RELEASE_INTERVAL,
  );
  const spans = passes.flatMap(({ agent, spans }) => spans.map((span) => ({ ...span, agent: agent.id })));
  await insertAll(tx, 'raw_spans', spans, RAW_SPAN);
  const checkpoints = results.flatMap(({ agent, checkpoints }) =>
    checkpoints.map((point) => ({ ...point, agent: agent.id })),
  );
  await insertAll(tx, 'checkpoints', checkpoints, CHECKPOINT);
}

/** `retire_after_s` counts observed time in silences of any age. Without it, no gap matters. */
async function readGapsFor(tx: Db, passes: readonly Pass[], now: number): Promise<Range[]> {
  const since = passes.reduce((earliest, { agent, agentState, ended, placement: { rules, rulesDigest } }) => {
    if (rules.retireMs === undefined) return earliest;
    if (agent.rulesDigest !== rulesDigest) return 0;
    const first = ended[0] ?? agentState.outage;
    return Math.min(earliest, first?.parts?.[0]?.quiet?.lastAt ?? first?.startedAt ?? agentState.last?.at ?? now);
  }, Number.POSITIVE_INFINITY);
  return Number.isFinite(since) ? (await readObserved(tx, since, now)).gaps : [];
}
