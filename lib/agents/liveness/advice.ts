import { nameCause, statusOf } from './causes';
import { STATE_TRAITS, type State } from './states';
import { CAUSES_OF_DELAY, type Flag } from './vocabulary';

export interface Evidence {
  state: State;
  flags: readonly Flag[];
  reason: string | null;
  http_status: number | null;
  reports_reconnects: boolean;
  reports_late: boolean;
}

/** The evidence as the rows ask about it. A cause counts only while the agent is offline. */
interface Facts {
  state: State;
  has: (flag: Flag) => boolean;
  offline: boolean;
  revoked: boolean;
  status: number;
  reportsReconnects: boolean;
  reportsLate: boolean;
}

interface Row {
  fits: (facts: Facts) => boolean;
  /** `maybe`: only if the check that `action` names shows the need. */
  restart: 'yes' | 'no' | 'maybe';
  title: string;
  /** The next step, in words that suit one agent or many. Only this may speak of a restart. */
  action: string;
  details: string[];
}

/** The decision table. The first row that fits is the agent's next step, on every page. */
export const NEXT_STEPS = {
  fix_delay: {
    fits: ({ reportsLate }) => reportsLate,
    restart: 'no',
    title: 'The agent is still reporting, but its reports arrive more than three intervals late',
    action: 'Check the clock of the host, then the log pipeline. Do not restart.',
    details: [...CAUSES_OF_DELAY, 'Until then, Rollcall cannot tell the agent’s present state.'],
  },
  wait_for_report: {
    fits: ({ state, offline }) => state === 'unknown' && !offline,
    restart: 'no',
    title: 'Rollcall was down or overloaded when the heartbeat was due',
    action: 'Wait for three heartbeat intervals. Do not restart.',
    details: ['The agent will then either report or be shown as Silent.'],
  },
  find_missing: {
    fits: ({ state }) => state === 'missing',
    restart: 'maybe',
    title: 'Its group expects this agent, and it is not running',
    action: 'Check the launcher or scheduler that should start it. If that has stopped, restart it.',
    details: [
      'If the agent did run, check that it can reach Rollcall, and that it reports under this name and workspace.',
      'If it is no longer needed, take it out of the group, or retire it.',
    ],
  },
  find_successor: {
    fits: ({ revoked }) => revoked,
    restart: 'no',
    title: 'The session was revoked: another process took the name, or the agent was removed',
    action: 'Look up the name in the workspace. Do not restart: that would disconnect a process that took the name.',
    details: [
      'If another process has the name, stop or rename one of the two. It is often a second launcher or an old deployment.',
      'If the agent was removed on purpose, retire it. If by mistake, add it to the workspace again.',
    ],
  },
  fix_crash: {
    fits: ({ state, has }) => state === 'failed' && !has('crash_loop'),
    restart: 'yes',
    title: 'The process exited with an error',
    action: 'Read the end of its log and fix the cause, then restart.',
    details: ['If the agent is no longer needed, retire it.'],
  },
  check_work: {
    fits: ({ state }) => state === 'stalled',
    restart: 'maybe',
    title: 'The agent is connected, but its work is not moving',
    action: 'Find what its task is waiting for. If it has hung, check whether its last write was saved, then restart.',
    details: ['If such long tasks are normal, raise the limit in the agent’s group, or report progress more often.'],
  },
  check_process: {
    fits: ({ state, has }) => state === 'silent' && !has('gave_up'),
    restart: 'maybe',
    title: 'The agent has stopped reporting',
    action: 'Check the process and its host. If it has exited, fix the last error in its log, then restart it.',
    details: [
      'If other agents on the host went silent at the same time, the host or its network is down.',
      'If the process is running, check that it can reach Rollcall and that its ingest key has not been revoked.',
      'If the agent is no longer needed, retire it.',
    ],
  },
  stop_duplicate: {
    fits: ({ state, has }) => has('duplicate') && state !== 'silent',
    restart: 'no',
    title: 'Duplicate process: two processes use this agent name',
    action: 'Find both processes by their instance ids, then stop or rename one. Do not restart.',
    details: ['Until then, each may handle the other’s messages.'],
  },
  replace_token: {
    fits: ({ status }) => status === 401 || status === 403,
    restart: 'yes',
    title: 'The workspace rejects the agent’s token',
    action: 'Set a valid workspace token, then restart.',
    details: ['The token may have been rotated or revoked. Retries with the old token will keep failing.'],
  },
  check_membership: {
    fits: ({ status }) => status === 404,
    restart: 'yes',
    title: 'The workspace does not recognise the agent',
    action: 'Check that the workspace exists under that name and should have this agent, then restart.',
    details: ['Heartbeats alone will not make the agent a member again. If it was removed on purpose, retire it.'],
  },
  restart_gave_up: {
    fits: ({ state, has }) => has('gave_up') && state !== 'failed',
    restart: 'yes',
    title: 'The agent gave up and will not reconnect by itself',
    action: 'Fix the cause, then restart. If there are many agents, do it in small batches.',
    details: ['To prevent this, make the adapter always retry HTTP 408, 429, 5xx and network errors.'],
  },
  read_crash_log: {
    fits: ({ has }) => has('crash_loop'),
    restart: 'no',
    title: 'New processes keep starting without a clean shutdown',
    action: 'Read the log of a process that exited. Do not restart: that already happens.',
    details: ['Look for a crash or an out-of-memory kill.'],
  },
  restart_not_retrying: {
    // A sender that never reports reconnects has the flag too, and may well be retrying.
    fits: ({ has, reportsReconnects }) => has('not_retrying') && reportsReconnects,
    restart: 'yes',
    title: 'The agent is running but has stopped trying to reconnect',
    action: 'Fix the cause, then restart. If there are many agents, do it in small batches.',
    details: ['To prevent this, make the adapter keep trying to reconnect for as long as its heartbeats fail.'],
  },
  wait_for_rate_limit: {
    fits: ({ status }) => status === 429,
    restart: 'no',
    title: 'The workspace is rate limiting requests',
    action: 'Wait. Do not restart: that resets the backoff and adds load.',
    details: [
      'Check the first error of the outage. HTTP 429 often follows downtime of the workspace.',
      'If the errors continue, raise the rate limit for joins, or add more jitter to the retries.',
    ],
  },
  fix_workspace: {
    fits: ({ status }) => status >= 500,
    restart: 'no',
    title: 'The workspace is returning server errors',
    action: 'Fix the workspace. Do not restart agents: that adds load.',
    details: ['If other agents in this workspace are online, look for this agent’s requests in the workspace’s log.'],
  },
  check_settings: {
    fits: ({ has }) => has('never_joined'),
    restart: 'maybe',
    title: 'The agent has never joined the workspace',
    action: 'Check the workspace URL, the agent name and the token. If one is wrong, correct it, then restart.',
    details: ['This is probably a configuration error, not an outage.'],
  },
  check_retries: {
    fits: ({ has }) => has('not_retrying'),
    restart: 'maybe',
    title: 'The agent does not report reconnects, so Rollcall cannot tell whether it is retrying',
    action: 'Check that the host can reach the workspace. If it can, and the agent’s log shows no retries, restart.',
    details: ['To see retries here, make the adapter report each attempt as a reconnect event.'],
  },
  wait_for_reconnect: {
    fits: ({ offline }) => offline,
    restart: 'no',
    title: 'The agent may still reconnect by itself',
    action: 'Wait. Do not restart.',
    details: ['If the same error repeats, check the workspace and the network path to it.'],
  },
  compare_outages: {
    fits: ({ has }) => has('flapping'),
    restart: 'no',
    title: 'The agent keeps disconnecting and reconnecting',
    action: 'Compare the causes of the recent outages. Do not restart.',
    details: ['If the agent was silent each time, check that it sends heartbeats as often as its interval_ms says.'],
  },
  check_blips: {
    fits: ({ has }) => has('intermittent'),
    restart: 'no',
    title: 'Many single heartbeats fail',
    action: 'Compare the errors of the failed heartbeats. Do not restart.',
    details: ['One bad server behind a load balancer, or a rate limit, looks like this.'],
  },
  check_watcher: {
    fits: ({ has }) => has('unverified'),
    restart: 'no',
    title: 'The watcher could not ask the workspace about this agent',
    action: 'Check that the watcher can reach the workspace, and has its token. Do not restart the agent.',
    details: ['Until then, only the agent’s own status file says that it is online.'],
  },
  resend_controls: {
    fits: ({ has }) => has('controls_dropped'),
    restart: 'no',
    title: 'The agent dropped control events when it reconnected',
    action: 'Resend any control event that was sent during the last outage.',
    details: [],
  },
  fix_clock: {
    fits: ({ has }) => has('clock_skew'),
    restart: 'no',
    title: 'The agent’s clock is wrong by more than 30 seconds',
    action: 'Turn on time synchronisation (NTP) on the host.',
    details: ['Until then, the times in the agent’s logs will not match the times shown here.'],
  },
} satisfies Record<string, Row>;

export type NextStep = keyof typeof NEXT_STEPS;
export const STEP_NAMES = Object.keys(NEXT_STEPS) as NextStep[];

/** Null for a healthy agent, and for one that is stopped, retired or away. */
export function decideNextStep(evidence: Evidence): NextStep | null {
  const { state, flags, reason, http_status, reports_reconnects, reports_late } = evidence;
  if (!STATE_TRAITS[state].expected) return null;
  // One that gave up is still offline after Rollcall's own downtime.
  const offline = STATE_TRAITS[state].down || flags.includes('gave_up');
  const facts: Facts = {
    state,
    has: (flag) => flags.includes(flag),
    offline,
    revoked: offline && (reason?.includes('session_revoked') ?? false),
    status: (offline && statusOf({ reason: reason ?? undefined, status: http_status ?? undefined })) || 0,
    reportsReconnects: reports_reconnects,
    reportsLate: reports_late,
  };
  return STEP_NAMES.find((step) => NEXT_STEPS[step].fits(facts)) ?? null;
}

/** The next step in words: a list of one, or of none. */
export function adviseOn(agent: Evidence): { title: string; steps: string[] }[] {
  const step = decideNextStep(agent);
  if (!step) return [];
  const { title, action, details } = NEXT_STEPS[step];
  const cause = nameCause({ reason: agent.reason ?? undefined, status: agent.http_status ?? undefined });
  return [{ title, steps: [cause ? action.replace('the cause,', `the cause (${cause}),`) : action, ...details] }];
}
