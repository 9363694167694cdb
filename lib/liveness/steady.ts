import { run, startPass } from './advance-agents';
import type { LockedAgent } from './agent-record';
import { type Deadlines, deadlinesOf } from './deadlines';
import { present, retirementOf } from './fold';
import type { Observed } from './observed';
import type { Pass } from './save-passes';
import type { Signal } from './signal';
import type { Track } from './track';

/** An agent that is on time without the help of any gap is on time with it. */
const NO_GAPS: Observed = { gaps: [], unobservedMs: 0, observing: true };

/** Whatever a column of `agents` shows of a track, other than its flags and what follows from its last signal's time. */
const standingOf = (track: Track): unknown[] => [
  track.intervalMs,
  track.since,
  track.stintFrom,
  track.host,
  track.release,
  track.reconnect,
  track.last?.stop,
  track.labels && JSON.stringify(track.labels),
];

/**
 * Folds a signal that should change nothing but the time: the agent was online, and still is.
 * Undefined if it does more, and the track is then of no further use.
 */
export function passSteadily(
  agent: LockedAgent,
  signal: Signal,
  now: number,
): (Pass & { deadlines: Deadlines }) | undefined {
  const { track } = agent;
  const isOnline = track.last && !track.last.stop && !track.outage && retirementOf(track, agent) === undefined;
  if (!isOnline || signal.kind !== 'accepted' || signal.time <= track.through) return undefined;

  const before = standingOf(track);
  const pass = startPass(agent, track);
  run(pass, [signal], NO_GAPS.gaps);
  const state = present(track, { gaps: NO_GAPS.gaps, retirements: agent.retirements }, now);
  const isSame = standingOf(track).every((value, index) => value === before[index]);
  if (!isSame || state.overdue || pass.ended.length > 0 || pass.stints.length > 0) return undefined;
  return Object.assign(pass, { deadlines: deadlinesOf(state, NO_GAPS, now) });
}
