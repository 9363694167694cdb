import { DAY, HOUR } from '@/lib/core/time';

/** As much as the default retention takes, so that it reaches into last week. */
export const HISTORY = 7 * DAY - HOUR;
export const OLD_RELEASE = '1.7.2';
/** Retries Durable Object resets, and keeps trying through a 429. */
export const NEW_RELEASE = '1.8.0';
export const ROLLOUT_AGO = 3 * DAY;

export const WORKSPACES = ['support', 'research', 'platform', 'billing', 'growth', 'docs'] as const;
const JOBS = ['triage', 'scout', 'reviewer', 'indexer', 'planner', 'scribe', 'tester'] as const;
const REGIONS = ['fra', 'iad', 'sin'] as const;

/** What becomes of an agent by the time the demo starts. */
export type Scenario =
  'healthy' | 'gave_up' | 'refused' | 'silent' | 'flapping' | 'stopped' | 'stalled' | 'hourly' | 'ended';

export interface DemoAgent {
  workspace_id: string;
  agent_id: string;
  host: string;
  labels: Record<string, string>;
  /** False for those that the rollout has not reached. */
  upgrades: boolean;
  scenario: Scenario;
}

const SPECIAL: Record<number, Scenario> = {
  15: 'refused',
  44: 'silent',
  77: 'flapping',
  101: 'stopped',
  131: 'stopped',
};

/** The workspaces whose server restarts. */
export const inStorm = ({ workspace_id }: Pick<DemoAgent, 'workspace_id'>): boolean =>
  workspace_id === 'support' || workspace_id === 'research';

export const CAST: readonly DemoAgent[] = Array.from({ length: 200 }, (_, n): DemoAgent => {
  const workspace_id = WORKSPACES[n % WORKSPACES.length] ?? '';
  const machine = n % 23;
  const region = REGIONS[machine % REGIONS.length] ?? '';
  const upgrades = n % 11 !== 6;
  return {
    workspace_id,
    agent_id: `${JOBS[n % JOBS.length]}-${String(Math.floor(n / JOBS.length) + 1).padStart(2, '0')}`,
    host: `${region}-runner-${Math.floor(machine / REGIONS.length) + 1}`,
    labels: { region, os: 'linux' },
    upgrades,
    scenario: SPECIAL[n] ?? (!upgrades && inStorm({ workspace_id }) ? 'gave_up' : 'healthy'),
  };
});
