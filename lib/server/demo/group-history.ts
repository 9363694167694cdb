import { DAY, floorTo, HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { type DemoAgent, NEW_RELEASE, ROLLOUT_AGO } from './cast';
import { Life } from './life';
import type { Random } from './random';

/** They all came after the rollout. */
const BEGAN_AGO = ROLLOUT_AGO - 6 * HOUR;

/** The crawlers were short between these times. */
export const NODE_LOST_AGO = 150 * MINUTE;
export const POOL_BACK_AGO = 138 * MINUTE;

type Cast = Pick<DemoAgent, 'workspace_id' | 'agent_id' | 'host' | 'scenario'> & Partial<DemoAgent>;

function begin(agent: Cast, time: number, random: Random): Life {
  const life = new Life({ labels: {}, upgrades: false, ...agent }, time, random);
  life.release = NEW_RELEASE;
  return life;
}

/** Eight pods. A deploy replaced them five hours ago; later a node took three with it, and new ones were slow to start. */
function crawlers(now: number, random: Random): Life[] {
  const pod = (from: number, until?: number): Life => {
    const agent_id = `crawler-${random.hex(5)}`;
    const agent = { workspace_id: 'growth', agent_id, host: agent_id, labels: { pool: 'crawl' } };
    const life = begin({ ...agent, scenario: until ? 'ended' : 'healthy' }, from, random);
    life.calmUntil(until ?? now - random.between(SECOND, 20 * SECOND));
    return life;
  };
  return Array.from({ length: 8 }, (_, n) => {
    const deployed = now - 5 * HOUR + n * MINUTE;
    const old = pod(now - BEGAN_AGO, deployed + 20 * SECOND);
    old.exit(0);
    if (n >= 3) return [old, pod(deployed)];
    return [old, pod(deployed, now - NODE_LOST_AGO), pod(now - POOL_BACK_AGO + 6 * n * MINUTE)];
  }).flat();
}

/** Awake for nine hours a day, in several time zones. */
function laptops(now: number, random: Random): Life[] {
  return [1, 3, 6, 11, 15, 20].map((wokeHoursAgo, n) => {
    const woke = now - wokeHoursAgo * HOUR;
    const agent = { workspace_id: 'docs', agent_id: `assistant-${n + 1}`, host: `laptop-${n + 1}` };
    const life = begin({ ...agent, scenario: wokeHoursAgo < 9 ? 'healthy' : 'ended' }, woke, random);
    for (const morning of [woke - DAY, woke]) {
      life.time = morning;
      life.calmUntil(Math.min(morning + 9 * HOUR, now - random.between(SECOND, 20 * SECOND)));
    }
    return life;
  });
}

/** Runs on the hour. One run failed, and the next made up for it. */
function backup(now: number, random: Random): Life {
  const life = begin({ workspace_id: 'platform', agent_id: 'backup', host: 'cron-1', scenario: 'hourly' }, now, random);
  for (let hoursAgo = 36; hoursAgo >= 0; hoursAgo -= 1) {
    life.time = floorTo(now, HOUR) - hoursAgo * HOUR - 4 * SECOND;
    life.restart();
    life.time = Math.max(life.time, Math.min(now, life.time + random.between(35 * SECOND, 80 * SECOND)));
    life.exit(hoursAgo === 7 ? 2 : 0);
  }
  return life;
}

/** Of four that must run, one crashed, one hangs, and one was stopped and never started again. */
function payments(now: number, random: Random): Life[] {
  const until = (agent_id: string, scenario: Cast['scenario'], ago: number): Life => {
    const life = begin(
      { workspace_id: 'billing', agent_id, host: `payments-${agent_id}`, scenario },
      now - BEGAN_AGO,
      random,
    );
    life.calmUntil(now - ago);
    return life;
  };
  const failed = until('exporter', 'ended', 18 * MINUTE);
  failed.exit(1);
  const missing = until('reconciler', 'ended', 25 * MINUTE);
  missing.exit(0);
  const stalled = until('invoicer', 'stalled', 22 * MINUTE);
  stalled.hungSince = stalled.time;
  return [failed, missing, stalled, until('snapshot', 'healthy', 10 * SECOND)];
}

/** The members of the demo's groups, up to `now`. */
export const groupHistory = (now: number, random: Random): Life[] => [
  ...crawlers(now, random),
  ...laptops(now, random),
  backup(now, random),
  ...payments(now, random),
];
