import { randomUUID } from 'node:crypto';
import type { Fields } from '@/lib/core/text/clean';
import { SECOND } from '@/lib/core/time';

export const AGENTS = 20_000;
export const WORKSPACES = 200;
const instances = Array.from({ length: AGENTS }, () => randomUUID());
let turn = 0;

const pick = (choices: number): number => Math.floor(Math.random() * choices);

/** The long interval keeps an agent online between the bench's steps. */
function signal(event: string, agent: number, time: number): Fields {
  return {
    event,
    id: randomUUID(),
    time,
    workspace_id: `ws-${agent % WORKSPACES}`,
    agent_id: `agent-${agent}`,
    instance_id: instances[agent % AGENTS],
    generation: 1,
    interval_ms: 3_600_000,
    host: `host-${agent % 500}`,
    release: '1.8.0',
  };
}

/** Each call is the next agent's turn. */
export const heartbeat = (): Fields => heartbeatOf(turn++ % AGENTS);

export function heartbeatOf(agent: number): Fields {
  const beat = signal('heartbeat', agent, Date.now());
  beat.ok = true;
  beat.no_progress_ms = pick(5000);
  beat.latency_ms = 20 + pick(90);
  return beat;
}

/** One in four is a retried open, and of the operations one in 23 fails. */
export function workerEvent(time = Date.now()): Fields {
  const common = { id: randomUUID(), time, workspace_id: `ws-${pick(WORKSPACES)}`, release: '1.8.0' };
  if (pick(4) === 0) {
    return {
      event: 'document_session_open_retry',
      ...common,
      attempts: 2,
      recovered: true,
      item_id: `doc-${pick(99)}`,
    };
  }
  const ending = pick(23) ? { outcome: 'success' } : { outcome: 'error', failure_codes: ['path_not_found'] };
  const names = { operation: `operation-${pick(5)}`, operation_id: randomUUID(), user_id: `user-${pick(500)}` };
  return { event: 'workspace_operation', ...common, ...names, mutating: false, duration_ms: 30 + pick(200), ...ending };
}

/** Of 20 events: 15 heartbeats, a reconnect and 4 from Workers. */
export function mixed(): Fields {
  const kind = pick(20);
  if (kind < 15) return heartbeat();
  return kind === 15 ? { ...signal('reconnect', turn++ % AGENTS, Date.now()), outcome: 'success' } : workerEvent();
}

/** The next agent drops out, returns at its fifth try, and stops, so that the silence after it is no outage. */
export function outage(time: number): Fields[] {
  const agent = turn++ % AGENTS;
  const step = (1 + pick(60)) * SECOND;
  const tries = ['failed', 'failed', 'failed', 'failed', 'success'];
  return [
    signal('heartbeat', agent, time),
    ...tries.map((outcome, n) => ({ ...signal('reconnect', agent, time + (n + 1) * step), outcome })),
    { ...signal('heartbeat', agent, time + 6 * step), stopping: true },
  ];
}

export const batchOf = (make: () => Fields): Fields[] => Array.from({ length: 1000 }, () => make());
