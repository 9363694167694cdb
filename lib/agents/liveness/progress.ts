import { MINUTE, SECOND } from '@/lib/core/time';
import type { AgentState } from './agent-state';
import type { RawSpan } from './raw-spans';

/** A shorter time without progress is ordinary work: it leaves no trace, so its heartbeats may take the fast path. */
export const LONG_PAUSE_MS = MINUTE;
const MAX_PAUSES = 8;
/** Heartbeats that agree this well on when progress was last made tell of one pause. */
const SAME_PAUSE_MS = 5 * SECOND;

/** Takes a heartbeat's `no_progress_ms`. It knows no threshold, since a group may set another one later. */
export function noteProgress(state: AgentState, time: number, noProgressMs: number, spans: RawSpan[]): void {
  const ms = state.noProgressMs ?? 0;
  if (ms >= LONG_PAUSE_MS) {
    const longer = state.pauses?.filter((pause) => pause.ms > ms) ?? [];
    state.pauses = [...longer, { ms, until: time }].slice(-MAX_PAUSES);
  }
  state.noProgressMs = noProgressMs;

  const { pause, release } = state;
  const [isLong, progressAt] = [noProgressMs >= LONG_PAUSE_MS, time - noProgressMs];
  if (pause && isLong && pause.release === release && Math.abs(progressAt - pause.progressAt) <= SAME_PAUSE_MS) {
    pause.longestMs = Math.max(pause.longestMs, noProgressMs);
    return;
  }
  if (pause) spans.push({ ...pause, kind: 'paused', to: time });
  state.pause = isLong ? { from: time, progressAt, longestMs: noProgressMs, release } : undefined;
}

/** When it came out of its latest stall, unless it is in one. */
export function stallEndedAt({ noProgressMs = 0, pauses }: AgentState, stallMs: number): number | undefined {
  return noProgressMs >= stallMs ? undefined : pauses?.findLast(({ ms }) => ms >= stallMs)?.until;
}
