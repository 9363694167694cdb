import type { Range } from '@/lib/core/time';
import {
  type AgentState,
  type EndedOutage,
  FLAPPING_OUTAGES,
  hasExited,
  type Outage,
  OVERDUE_INTERVALS,
} from './agent-state';
import { noteHeartbeat } from './blips';
import { countCause, noteCause } from './causes';
import { crashesAfterStop, findInstance, isStale, markStopped, noteInstance, runStartOf } from './instances';
import { unobservedWithin } from './observed';
import { awakeStartsOf, noteInPart, noteQuiet } from './outage-parts';
import { noteProgress } from './progress';
import type { RawSpan } from './raw-spans';
import { isExit, isUnverified, noProgressOf, type Signal } from './signal';
import type { Ending } from './vocabulary';

/** What bears on an agent besides its signals. */
export interface Circumstances {
  gaps: readonly Range[];
  /** When Rollcall refused its key, oldest first. */
  refusals: readonly Range[];
  /** When a person retired it, oldest first. */
  retirements: readonly number[];
}

/** What signals have brought to an end. */
export interface Past {
  ended: EndedOutage[];
  spans: RawSpan[];
}

/** Advances `state` by the next signal in order, and adds what this ends to the past. False if it was stale. */
export function fold(state: AgentState, signal: Signal, circumstances: Circumstances, { ended, spans }: Past): boolean {
  const { time, kind, instance, event } = signal;
  state.through = time;
  state.unsaved += 1;
  const retiredAt = retirementOf(state, circumstances) ?? Number.POSITIVE_INFINITY;
  const isRetired = retiredAt < time;

  if (isStale(state, signal) || (isRetired && kind !== 'accepted' && findInstance(state, instance))) {
    if (kind === 'stop' && !isRetired) noteRun(state, signal, spans);
    if (isExit(kind)) markStopped(state, signal);
    return false;
  }

  const wasSilent = noteSilence(state, Math.min(time, retiredAt), circumstances, spans);
  if (state.last?.stop) spans.push({ kind: 'stopped', from: state.last.at, to: time, release: state.release });
  if (state.last && crashesAfterStop(state, signal)) spans.push({ kind: 'failed_stop', from: state.last.at, to: time });
  if (isRetired) {
    spans.push({ kind: 'retired', from: retiredAt, to: time });
    end(state, retiredAt, 'stopped', ended);
    state.revivedAt = time;
  }

  const before = isRetired || state.last?.stop ? undefined : state.last;
  // With no instance id, a silence is all that parts a killed run from the next.
  if (!before || hasExited(before) || (wasSilent && instance === '')) state.startedAt = time;
  noteInstance(state, signal);
  if (kind === 'stop') noteRun(state, signal, spans);
  if (isExit(kind)) markStopped(state, signal);
  noteFields(state, signal);
  if (event.event === 'heartbeat') {
    noteHeartbeat(state, kind === 'accepted' && state.outage?.confirmed === false);
    noteProgress(state, time, noProgressOf(event), spans);
  }

  if (kind === 'failed' || kind === 'crash') {
    const isSecond = state.outage !== undefined;
    state.outage ??= begin(time, before?.instance ?? instance, state);
    const cause = { reason: event.reason, status: event.http_status };
    noteCause(state.outage, cause);
    state.outage.causes = countCause(state.outage.causes, cause);
    noteInPart(state.outage, signal, begin(time, instance, state));
    if (kind === 'crash') noteQuiet(state.outage, { lastAt: time, from: time, crash: true });
    if (isSecond || kind === 'crash') confirm(state);
    if (wasSilent || before?.exitCode !== undefined) state.outage.resumedAt = time;
  }
  if (event.event === 'reconnect' && state.outage) {
    if (kind === 'accepted') noteInPart(state.outage, signal, begin(time, instance, state));
    confirm(state);
    state.outage.attempts += 1;
    state.outage.gaveUp ||= event.outcome === 'gave_up';
  }
  if (!before || kind === 'stop') state.since = time;
  if (kind === 'stop') end(state, time, 'stopped', ended);
  if (kind === 'accepted') {
    end(state, time, state.outage?.instance === instance ? 'recovered' : 'restarted', ended, instance);
    state.acceptedAt = time;
  }
  state.last = { at: time, instance, generation: event.generation };
  if (kind === 'stop') state.last.stop = true;
  if (kind === 'crash') state.last.exitCode = Number(event.exit_code);
  return true;
}

export interface Present {
  /** A copy of the agent state, with what the time since its last signal has done to it. */
  agentState: AgentState;
  /** The outage under way, or the one that its retirement ended. */
  outage: EndedOutage | undefined;
  retiredAt: number | undefined;
  overdue: boolean;
  /** The part of its silence so far in which Rollcall refused its key. */
  refused: RawSpan[];
}

/** How things stand at `now`. Never folded back in, since signals that are still on their way may undo it. */
export function present(stored: AgentState, circumstances: Circumstances, now: number): Present {
  const state = { ...stored, outage: stored.outage && { ...stored.outage } };
  const retiredAt = retirementOf(state, circumstances);
  const refused: RawSpan[] = [];
  const overdue = noteSilence(state, retiredAt ?? now, circumstances, refused);
  const ended: EndedOutage[] = [];
  if (retiredAt !== undefined) end(state, retiredAt, 'stopped', ended);
  const open = state.outage?.confirmed ? { ...state.outage, endedAt: null, ending: 'open' as const } : undefined;
  return { agentState: state, outage: open ?? ended[0], retiredAt, overdue, refused };
}

/** The retirement that no accepted signal or new instance has undone. */
export const retirementOf = (
  state: AgentState,
  { retirements }: Pick<Circumstances, 'retirements'>,
): number | undefined => retirements.find((time) => time >= Math.max(state.acceptedAt ?? -1, state.revivedAt ?? -1));

function noteSilence(state: AgentState, until: number, { gaps, refusals }: Circumstances, spans: RawSpan[]): boolean {
  const { last, intervalMs } = state;
  if (!last || hasExited(last)) return false;
  const isOverdue = (from: number, to: number): boolean => {
    const spare = from + OVERDUE_INTERVALS * intervalMs - to;
    return spare < 0 && spare + unobservedWithin(gaps, from, to) < 0;
  };
  if (!isOverdue(last.at, until)) return false;
  // Any request that Rollcall refused may have been its heartbeat, unless it was overdue already.
  let mayHaveSentAt = last.at;
  for (const { from, to } of refusals) {
    if (from > until || isOverdue(mayHaveSentAt, from)) break;
    mayHaveSentAt = Math.max(mayHaveSentAt, Math.min(to, until));
  }
  const isSilent = isOverdue(mayHaveSentAt, until);
  const from = mayHaveSentAt + intervalMs;
  if (mayHaveSentAt > last.at) spans.push({ kind: 'refused', from: last.at + intervalMs, to: isSilent ? from : until });
  if (!isSilent) return false;
  state.outage ??= begin(from, last.instance, state);
  noteQuiet(state.outage, { lastAt: last.at, from });
  confirm(state);
  return true;
}

/** Call for a stop, before its instance is marked. */
function noteRun(state: AgentState, { instance, time }: Signal, spans: RawSpan[]): void {
  const own = findInstance(state, instance);
  // The same stop, told twice.
  if (own && own.id !== '' && own.stoppedAt !== undefined && time - own.stoppedAt <= state.intervalMs) return;
  if (own) spans.push({ kind: 'run', from: runStartOf(state, own), to: time });
}

function begin(startedAt: number, instance: string, { service, release }: AgentState): Outage {
  return {
    startedAt,
    confirmed: false,
    instance,
    service,
    release,
    attempts: 0,
    gaveUp: false,
    first: {},
    last: {},
    causes: [],
  };
}

function confirm(state: AgentState): void {
  if (!state.outage || state.outage.confirmed) return;
  state.outage.confirmed = true;
  state.starts = [...state.starts, state.outage.startedAt].slice(-FLAPPING_OUTAGES);
}

function end(state: AgentState, endedAt: number, ending: Ending, ended: EndedOutage[], endedBy?: string): void {
  if (state.outage?.confirmed) {
    const outage = { ...state.outage, endedAt, ending, endedBy };
    ended.push(outage);
    if (outage.parts || state.awakeStarts)
      state.awakeStarts = {
        laptops: awakeStartsOf(state, 'laptops', outage),
        pool: awakeStartsOf(state, 'pool', outage),
      };
    state.since = Math.max(state.since ?? 0, endedAt);
  }
  state.outage = undefined;
}

function noteFields(state: AgentState, { time, event, skewMs }: Signal): void {
  state.firstAt ??= time;
  state.intervalMs = Math.round(event.interval_ms ?? state.intervalMs);
  state.host = event.host ?? state.host;
  state.service = event.service ?? state.service;
  state.release = event.release ?? state.release;
  state.labels = event.labels ?? state.labels;
  state.skewMs = skewMs ?? undefined;
  state.unverified = isUnverified(event) || undefined;
  if (event.event !== 'reconnect') return;
  state.reconnect = {
    at: time,
    retryAt: event.retry_in_ms === undefined ? undefined : time + Math.round(event.retry_in_ms),
  };
  if (event.outcome === 'success') state.controlsDropped = event.controls_dropped ? true : undefined;
}
