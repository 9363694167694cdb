import { DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { type DemoAgent, HISTORY, inStorm, NEW_RELEASE, OLD_RELEASE, ROLLOUT_AGO } from './cast';
import { LIVE_INTERVAL, Life, type Refusal } from './life';
import type { Random } from './random';

const RESTARTING: Refusal = { reason: 'workspace_unavailable', http_status: 503 };
const THROTTLED: Refusal = { reason: 'join_failed', http_status: 429 };
const UNAUTHORISED: Refusal = { reason: 'heartbeat_failed', http_status: 401 };
const DROPPED: Refusal = { reason: 'network_error' };
const MISHAPS: readonly Refusal[] = [
  DROPPED,
  DROPPED,
  RESTARTING,
  { reason: 'timeout' },
  { reason: 'bad_gateway', http_status: 502 },
];

/** What an agent that is still offline goes on reporting. */
export const LASTING: Partial<Record<DemoAgent['scenario'], Refusal>> = { gave_up: THROTTLED, refused: UNAUTHORISED };

const LAST_STORM_AGO = 47 * MINUTE;
const repeat = (refusal: Refusal, times: number): Refusal[] => Array.from({ length: times }, () => refusal);

/** A week of one agent, up to `now`. */
export function liveThrough(agent: DemoAgent, now: number, random: Random): Life {
  const life = new Life(agent, now - HISTORY, random);
  const end = now - ({ silent: 26 * HOUR, stopped: 9 * HOUR }[agent.scenario as string] ?? 0);
  const scenes: [at: number, play: () => void][] = [];

  const mishaps = random.between(0, 7);
  for (let n = 0; n < mishaps; n += 1)
    scenes.push([random.between(now - HISTORY + HOUR, end - 3 * HOUR), () => mishap(life, random)]);
  if (agent.upgrades) scenes.push([now - ROLLOUT_AGO + random.between(0, 5 * HOUR), () => upgrade(life)]);
  if (inStorm(agent)) {
    scenes.push([now - 4.3 * DAY + random.between(0, 30 * SECOND), () => storm(life, random)]);
    scenes.push([now - LAST_STORM_AGO + random.between(0, 30 * SECOND), () => storm(life, random, now)]);
  }
  if (agent.scenario === 'refused') scenes.push([now - 62 * MINUTE, () => life.refusedUntil(now, UNAUTHORISED)]);
  if (agent.scenario === 'flapping') {
    for (let ago = 5 * HOUR; ago > 2 * MINUTE; ago -= random.between(4 * MINUTE, 6 * MINUTE)) {
      scenes.push([now - ago, () => recover(life, repeat(DROPPED, random.between(1, 4)))]);
    }
  }

  for (const [at, play] of scenes.sort(([a], [b]) => a - b)) {
    if (at >= end) break;
    life.calmUntil(at);
    play();
  }
  if (!LASTING[agent.scenario]) life.calmUntil(end - random.between(SECOND, 20 * SECOND));
  if (agent.scenario === 'stopped') life.beat({ stopping: true });
  return life;
}

export const isRunning = ({ agent }: Life): boolean => !['silent', 'stopped', 'ended'].includes(agent.scenario);

/** Goes on as it was until `now`, to cover the time that the history took to store. */
export function catchUp(life: Life, now: number): void {
  if (life.agent.scenario === 'hourly') return;
  const refusal = LASTING[life.agent.scenario];
  while (life.time + LIVE_INTERVAL <= now) {
    life.time += LIVE_INTERVAL;
    life.beat(refusal && { ok: false, ...refusal });
  }
}

function recover(life: Life, refusals: readonly Refusal[]): void {
  life.retry(refusals);
  life.rejoin();
}

/** Offline until a person notices and restarts it. */
function waitForPerson(life: Life, refusal: Refusal, random: Random): void {
  life.refusedUntil(life.time + random.between(25 * MINUTE, 100 * MINUTE), refusal, 10 * MINUTE);
  life.restart();
}

function mishap(life: Life, random: Random): void {
  const refusal = random.pick(MISHAPS);
  if (!random.chance(life.release === OLD_RELEASE ? 0.25 : 0.04)) {
    recover(life, repeat(refusal, random.chance(0.75) ? random.between(1, 5) : random.between(5, 12)));
    return;
  }
  life.retry([refusal]);
  waitForPerson(life, refusal, random);
}

function upgrade(life: Life): void {
  life.beat({ stopping: true });
  life.restart(NEW_RELEASE);
}

/** The server restarts, then sheds the joins that follow. With `now`, nobody has come to help yet. */
function storm(life: Life, random: Random, now?: number): void {
  life.refusedUntil(life.time + MINUTE, RESTARTING);
  const givesUp = now ? life.agent.scenario === 'gave_up' : random.chance(0.6);
  if (!givesUp) {
    recover(life, [RESTARTING, ...repeat(THROTTLED, random.between(3, life.release === OLD_RELEASE ? 5 : 13))]);
    return;
  }
  life.retry([RESTARTING, ...repeat(THROTTLED, 5)], { givesUp });
  if (now) life.refusedUntil(now, THROTTLED);
  else waitForPerson(life, THROTTLED, random);
}
