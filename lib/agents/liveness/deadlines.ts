import type { Rules } from '@/lib/agents/group-rules/rules';
import { EARLY_MS, periodAt } from '@/lib/agents/group-rules/schedule';
import { FOR_EVER, MINUTE } from '@/lib/core/time';
import {
  type AgentState,
  type EndedOutage,
  FLAPPING_OUTAGES,
  hasExited,
  OVERDUE_INTERVALS,
  STUCK_INTERVALS,
} from './agent-state';
import { isIntermittent } from './blips';
import type { Present } from './fold';
import { findInstance, othersRunning, runStartOf } from './instances';
import { type Observed, observedClock } from './observed';
import { awakeStartsOf } from './outage-parts';
import { stallEndedAt } from './progress';
import type { Flag } from './vocabulary';

export const FLAPPING_WINDOW = 30 * MINUTE;
const INSTANCE_WINDOW = 10 * MINUTE;
const CRASH_LOOP_INSTANCES = 4;

/** The moments at which an agent's state and flags change if it sends nothing more. Reads compare them with the clock. */
export interface Deadlines {
  lifecycle: 'active' | 'stopped' | 'retired';
  /** Since when it is online, stopped or retired. */
  since: number;
  /** Since when it is offline, should it be. */
  downSince: number;
  /** When the oldest of its runs under way began. */
  runSince: number | undefined;
  dueAt: number;
  dueObserved: number;
  stuckAt: number | null;
  /** After this, a stuck agent is `not_retrying`. */
  retryDueAt: number;
  flagsUntil: Partial<Record<Flag, number>>;
}

/** `open` is the outage under way, as the group's rules leave it. */
export function deadlinesOf(
  state: Present,
  open: EndedOutage | undefined,
  rules: Rules,
  observed: Observed,
  now: number,
): Deadlines {
  const { agentState, retiredAt } = state;
  const { intervalMs, reconnect, last } = agentState;
  const lastAt = last?.at ?? now;
  const patience = STUCK_INTERVALS * intervalMs;
  const wokeAt = open ? undefined : agentState.outage?.resumedAt;
  return {
    lifecycle: retiredAt !== undefined ? 'retired' : last?.stop ? 'stopped' : 'active',
    since: retiredAt ?? Math.max(agentState.since ?? lastAt, stallEndedAt(agentState, rules.stallMs) ?? 0, wokeAt ?? 0),
    downSince: open?.startedAt ?? downSinceOf(agentState, rules, lastAt),
    runSince: runSinceOf(agentState),
    dueAt: lastAt + OVERDUE_INTERVALS * intervalMs,
    dueObserved: observedClock(observed, lastAt) + OVERDUE_INTERVALS * intervalMs,
    stuckAt: open ? (open.gaveUp ? 0 : open.startedAt + patience) : null,
    retryDueAt: reconnect ? Math.max(reconnect.at + patience, reconnect.retryAt ?? 0) : 0,
    flagsUntil: last ? flagsUntil(state, open, rules, now) : {},
  };
}

/** A scheduler starts the next run beside one that hangs, and that must not hide it. */
function runSinceOf(state: AgentState): number | undefined {
  const own = state.last && findInstance(state, state.last.instance);
  if (!own) return undefined;
  return Math.min(
    runStartOf(state, own),
    ...othersRunning(state).flatMap(({ id, firstAt }) => (id === '' ? [] : firstAt)),
  );
}

/** With no outage under way: its stop or the run after it, a failed heartbeat that may be a blip, or its next beat. */
function downSinceOf({ last, outage, intervalMs }: AgentState, { schedule }: Rules, lastAt: number): number {
  if (last?.stop) return schedule ? periodAt(schedule, lastAt + EARLY_MS).next : lastAt;
  const failing = outage?.parts ? outage.parts.find(({ quiet }) => !quiet) : outage;
  return failing?.startedAt ?? lastAt + intervalMs;
}

/** As the `flags` column holds them. */
export const flagsOf = ({ flagsUntil }: Deadlines): string | null =>
  Object.keys(flagsUntil).length > 0 ? JSON.stringify(flagsUntil) : null;

function flagsUntil(
  { agentState, outage }: Present,
  open: EndedOutage | undefined,
  { away, schedule }: Rules,
  now: number,
): Deadlines['flagsUntil'] {
  const flags: Deadlines['flagsUntil'] = {};
  const holdsIf = (flag: Flag, condition: unknown): void => {
    if (condition) flags[flag] = FOR_EVER;
  };
  const holdsAfter = (flag: Flag, time: number | undefined, window: number): void => {
    if (time !== undefined && time + window >= now) flags[flag] = time + window;
  };
  const births = agentState.instances
    .filter(({ stopped, crashed }) => !stopped || crashed)
    .map(({ firstAt }) => firstAt);
  const starts = away
    ? awakeStartsOf(agentState, away, outage?.ending === 'open' ? outage : undefined)
    : agentState.starts;
  // A scheduled run may be a single heartbeat, its last.
  holdsIf('never_joined', agentState.acceptedAt === undefined && !(schedule && hasExited(agentState.last)));
  holdsIf('gave_up', open?.gaveUp);
  holdsAfter('flapping', starts.at(-FLAPPING_OUTAGES), FLAPPING_WINDOW);
  holdsAfter('crash_loop', births.sort((a, b) => a - b).at(-CRASH_LOOP_INSTANCES), INSTANCE_WINDOW);
  holdsAfter('duplicate', agentState.duplicateAt, INSTANCE_WINDOW);
  holdsIf('intermittent', isIntermittent(agentState));
  holdsIf('unverified', agentState.unverified);
  holdsIf('clock_skew', agentState.skewMs !== undefined);
  holdsIf('controls_dropped', agentState.controlsDropped);
  return flags;
}
