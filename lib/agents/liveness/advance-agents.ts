import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { type Columns, type Db, deleteFor, rows, unnest } from '@/db/sql';
import { NO_GROUP, placeAgents } from '@/lib/agents/group-rules/place-agents';
import { groupBy } from '@/lib/core/collections';
import { DAY, floorTo, type Range } from '@/lib/core/time';
import type { LockedAgent } from './agent-record';
import { type AgentState, newAgentState, OVERDUE_INTERVALS } from './agent-state';
import { catchUp } from './fast-path';
import { fold } from './fold';
import { readObserved } from './observe';
import { isCalm, settledUntil } from './recount';
import { readRefusals } from './refusals';
import { noteReleaseInterval, type ReleaseUse } from './release-intervals';
import { failureOf } from './repeated-failure';
import { type Pass, savePasses } from './save-passes';
import { compareSignals, type Signal } from './signal';
import { readSignal, readSignalsAfter } from './stored-signals';

export const CHECKPOINT_EVERY = 100;
const REPLAY_PAGE = 20_000;

export interface Change {
  agent: LockedAgent;
  /** Signals that this transaction has just stored. */
  signals?: Signal[];
  /** From when something other than its signals has changed. */
  changedAt?: number;
}

/**
 * Brings locked agents and their outages up to `now`, and returns the releases that they took up on the way.
 * One with a late signal is replayed from a checkpoint before it.
 */
export async function advanceAgents(tx: Db, changes: readonly Change[], now: number): Promise<ReleaseUse[]> {
  if (changes.length === 0) return [];
  const rewound = await rewind(tx, changes);
  const passes = changes.map(({ agent }) => startPass(agent, rewound.get(agent.id), now));
  const since = passes.reduce((min, { agentState }) => Math.min(min, agentState.last?.at ?? 0), now);
  const observed = await readObserved(tx, since, now);

  passes.forEach((pass, index) => {
    pass.keyId = changes[index]?.signals?.findLast(({ time }) => time >= pass.agent.agentState.through)?.keyId;
  });
  await noteRefusals(tx, passes, since, now);

  passes.forEach((pass, index) => {
    if (rewound.has(pass.agent.id)) return;
    // What this leaves out lies before signals that retention has dropped, so nothing is left to replay it with.
    const fresh = changes[index]?.signals?.filter(({ time }) => time > pass.agentState.through) ?? [];
    run(pass, fresh, observed.gaps);
  });
  await replay(
    tx,
    passes.filter(({ agent }) => rewound.has(agent.id)),
    observed.gaps,
  );
  passes.forEach((pass, index) => {
    pass.delayMs = changes[index]?.signals?.find(({ time }) => time === pass.agentState.last?.at)?.delayMs;
  });
  const changed = passes.filter((pass) => pass.agentState.last && matchedOn(pass.agentState) !== pass.matchedOn);
  const placements = await placeAgents(
    tx,
    passes.map(({ agent }) => agent),
    changed.map(({ agent, agentState: { service, host, labels } }) => ({ ...agent, service, host, labels })),
  );
  for (const pass of passes) pass.placement = placements.get(pass.agent.id) ?? NO_GROUP;
  await savePasses(tx, passes, observed, now);
  return passes.flatMap(({ adopted }) => adopted);
}

/** Only an agent that may have been overdue needs them. */
async function noteRefusals(tx: Db, passes: readonly Pass[], since: number, now: number): Promise<void> {
  const keyOf = ({ agent, keyId }: Pass): string | undefined => agent.keyId ?? keyId;
  const quiet = passes.filter(
    ({ agentState: { last, intervalMs } }) => !last || last.at + OVERDUE_INTERVALS * intervalMs < now,
  );
  const refusals = await readRefusals(tx, quiet.map(keyOf), since);
  for (const pass of quiet) pass.refusals = refusals.get(keyOf(pass)) ?? [];
}

/** What may put an agent in another group. */
const matchedOn = ({ last, service, host, labels }: AgentState): string | undefined =>
  last && JSON.stringify([service, host, labels]);

function startPass(agent: LockedAgent, rewound: AgentState | undefined, now: number): Pass {
  const agentState = rewound ?? agent.agentState;
  const rewriteFrom = agentState.outage?.startedAt ?? (agentState.last?.at ?? -1) + 1;
  return {
    agent,
    agentState,
    rewriteFrom,
    settledUntil: settledUntil(agentState),
    wasCalm: !rewound && isCalm(agentState),
    failure: rewound ? undefined : failureOf(agentState, now),
    refusals: [],
    matchedOn: matchedOn(agent.agentState),
    placement: NO_GROUP,
    ended: [],
    spans: [],
    releaseIntervals: [],
    adopted: [],
    checkpoints: [],
  };
}

function run(pass: Pass, signals: Signal[], gaps: readonly Range[]): void {
  const { agentState, agent } = pass;
  const circumstances = { gaps, refusals: pass.refusals, retirements: agent.retirements };
  for (const signal of signals.sort(compareSignals)) {
    // A checkpoint at the end of each day means that no replay reaches into a day that has been dropped.
    const isDue = agentState.unsaved >= CHECKPOINT_EVERY || floorTo(signal.time, DAY) > agentState.through;
    if (isDue && agentState.unsaved > 0 && signal.time > agentState.through) {
      agentState.unsaved = 0;
      pass.checkpoints.push({ through: agentState.through, agentState: JSON.stringify(agentState) });
    }
    const { last, intervalMs, service, release } = agentState;
    pass.latest = fold(agentState, signal, circumstances, pass) ? signal : undefined;
    noteReleaseInterval(agentState, { last, intervalMs, service, release }, pass.releaseIntervals);
    if (agentState.release !== release || agentState.service !== service) {
      pass.adopted.push({
        env: agent.env,
        time: signal.time,
        service: agentState.service,
        release: agentState.release,
      });
    }
  }
}

const checkpointRow = z.object({
  agent: z.number(),
  through: z.number().nullable(),
  agent_state: z.string().nullable(),
});

/** For each agent whose past has changed: its state from before the change. Later checkpoints, raw spans and release intervals are void. */
async function rewind(tx: Db, changes: readonly Change[]): Promise<Map<number, AgentState>> {
  const touched = changes
    .map(({ agent, signals = [], changedAt = Number.POSITIVE_INFINITY }) => ({
      agent,
      from: signals.reduce((min, { time }) => Math.min(min, time), changedAt),
    }))
    .filter(({ agent, from }) => from <= agent.agentState.through);
  if (touched.length === 0) return new Map();

  const horizon = await readHorizon(tx, 'signals');
  const late = touched.filter(({ agent }) => horizon <= agent.agentState.through);
  const columns: Columns<(typeof late)[number]> = {
    agent: ['int', ({ agent }) => agent.id],
    changed_at: ['bigint', ({ from }) => Math.max(from, horizon)],
  };
  const releaseSince = sql`coalesce((agent_state::jsonb ->> 'releaseSince')::bigint, 0)`;
  const found = await rows(
    tx,
    checkpointRow,
    sql`with late as (select * from ${unnest('l', late, columns)}),
        kept as (
          select late.agent, through, agent_state from late left join lateral (
            select through, agent_state from checkpoints c where c.agent = late.agent and c.through < late.changed_at
            order by through desc limit 1) c on true),
        voided as (${deleteFor(sql`late`, 'checkpoints', sql`o.agent = late.agent and o.through >= late.changed_at`)}),
        unseen as (${deleteFor(sql`kept`, 'raw_spans', sql`o.agent = kept.agent and o.ended_at > coalesce(through, -1)`)}),
        undone as (${deleteFor(sql`kept`, 'release_intervals', sql`o.agent = kept.agent and o.started_at >= ${releaseSince}`)})
        select * from kept`,
  );
  return new Map(
    found.map(({ agent, through, agent_state }) => [
      agent,
      agent_state === null || through === null
        ? newAgentState()
        : catchUp(JSON.parse(agent_state) as AgentState, through, { unsaved: 0 }),
    ]),
  );
}

/** A page at a time, since a late signal may be days late. */
async function replay(tx: Db, passes: readonly Pass[], gaps: readonly Range[]): Promise<void> {
  let unfinished = passes;
  while (unfinished.length > 0) {
    const limit = Math.ceil(REPLAY_PAGE / unfinished.length);
    const cursors = unfinished.map(({ agent, agentState }) => ({ agent: agent.id, after: agentState.through }));
    const pages = groupBy(await readSignalsAfter(tx, cursors, limit), (row) => row.agent);
    unfinished = unfinished.filter((pass) => {
      const page = pages.get(pass.agent.id) ?? [];
      run(
        pass,
        page.map((row) => readSignal(row, pass.agent)),
        gaps,
      );
      return page.length >= limit;
    });
  }
}
