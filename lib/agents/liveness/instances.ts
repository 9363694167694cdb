import { DAY } from '@/lib/core/time';
import { type AgentState, type Instance, OVERDUE_INTERVALS } from './agent-state';
import type { Signal } from './signal';

/** An agent in a crash loop would otherwise grow without end. */
const MAX_INSTANCES = 32;

export const findInstance = ({ instances }: AgentState, id: string): Instance | undefined =>
  instances.find((known) => known.id === id);

/** The instances besides that of the last signal which have neither left nor fallen silent. */
export function othersRunning({ instances, last, intervalMs }: AgentState): Instance[] {
  const recently = (last?.at ?? 0) - OVERDUE_INTERVALS * intervalMs;
  return instances.filter(({ id, stopped, lastAt }) => id !== last?.instance && !stopped && lastAt >= recently);
}

/** An instance with no id, or one whose id is used again, has many runs. */
export const runStartOf = ({ startedAt = 0 }: AgentState, { id, stopped, firstAt }: Instance): number =>
  id !== '' && !stopped ? firstAt : Math.max(startedAt, firstAt);

/** The process said that it would stop, and then failed on its way out. */
export const crashesAfterStop = ({ last, intervalMs }: AgentState, { kind, instance, time }: Signal): boolean =>
  kind === 'crash' &&
  instance !== '' &&
  last?.stop === true &&
  last.instance === instance &&
  time - last.at <= intervalMs;

export function isStale(state: AgentState, signal: Signal): boolean {
  const own = findInstance(state, signal.instance);
  if (!own) return false;
  if (wasInFlight(own, signal, state.intervalMs) && !crashesAfterStop(state, signal)) return true;
  if (signal.kind === 'accepted') return false;
  const recently = signal.time - OVERDUE_INTERVALS * state.intervalMs;
  if (isSuperseded(own, signal.event.generation, recently)) return true;
  return state.instances.some(
    ({ id, stopped, acceptedAt = -1 }) =>
      id !== own.id && !stopped && acceptedAt >= recently && acceptedAt > own.firstAt,
  );
}

const isLater = (generation: number | undefined, own: Instance): boolean =>
  generation !== undefined && own.generation !== undefined && generation > own.generation;

/** Without an instance id, it may as well be the first heartbeat of the next process. */
function wasInFlight(own: Instance, { time, event }: Signal, intervalMs: number): boolean {
  if (event.event !== 'heartbeat' || own.id === '' || own.stoppedAt === undefined) return false;
  return time - own.stoppedAt <= intervalMs && !isLater(event.generation, own);
}

/** A later generation that has long been quiet supersedes nothing: the counter has started again. */
function isSuperseded(own: Instance, generation: number | undefined, recently: number): boolean {
  if (generation === undefined || own.generation === undefined) return false;
  return generation < own.generation && (own.generationAt ?? own.lastAt) >= recently;
}

/** For a stop or a crash, stale or not. */
export function markStopped(state: AgentState, { instance, time, kind }: Signal): void {
  const own = findInstance(state, instance);
  if (!own) return;
  own.stopped = true;
  own.stoppedAt = time;
  if (kind === 'crash') own.crashed = true;
  // That was a deploy with an overlap.
  if (state.duplicates?.includes(instance) ?? true) state.duplicateAt = state.duplicates = undefined;
}

/** Notes a signal that counts under its instance. The list stays in order of last signal. */
export function noteInstance(
  state: AgentState,
  { time, instance: id, kind, event }: Pick<Signal, 'time' | 'instance' | 'kind'> & { event: { generation?: number } },
): void {
  const own: Instance = findInstance(state, id) ?? { id, firstAt: time, lastAt: time };
  const recently = time - OVERDUE_INTERVALS * state.intervalMs;
  const others = state.instances.filter((known) => known !== own && known.lastAt >= recently - DAY);
  state.instances = [...others.slice(1 - MAX_INSTANCES), own];

  const { generation } = event;
  if (kind === 'accepted' || isLater(generation, own)) own.stoppedAt = undefined;
  if (generation !== undefined && !isSuperseded(own, generation, recently)) {
    own.generation = generation;
    own.generationAt = time;
  }
  own.lastAt = time;
  if (kind !== 'accepted') return;
  own.acceptedAt = time;
  if (own.stopped) return;
  for (const newer of others) {
    if (newer.firstAt <= own.firstAt || newer.stopped || (newer.acceptedAt ?? -1) < (state.duplicateAt ?? 0)) continue;
    state.duplicateAt = newer.acceptedAt;
    state.duplicates = [own.id, newer.id];
  }
}
