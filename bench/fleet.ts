import { randomUUID } from 'node:crypto';
import type { Fields } from '@/lib/events/text';

export const AGENTS = 20_000;
const WORKSPACES = 200;
const instances = Array.from({ length: AGENTS }, () => randomUUID());
let sent = 0;

/** Each call is the next agent's turn. The long interval keeps it online between the bench's steps. */
export function heartbeat(time = Date.now(), interval_ms = 3_600_000): Fields {
  const agent = sent++ % AGENTS;
  return {
    ...{
      event: 'heartbeat',
      id: randomUUID(),
      time,
      workspace_id: `ws-${agent % WORKSPACES}`,
      agent_id: `agent-${agent}`,
    },
    ...{ instance_id: instances[agent], generation: 1, interval_ms, host: `host-${agent % 500}`, release: '1.8.0' },
    ...{ ok: true, latency_ms: 20 + (sent % 90) },
  };
}

/** Of 20 events: 15 heartbeats, a reconnect, a retried open and 3 operations, of which one in 23 fails. */
export function mixed(index: number, workerTime = Date.now()): Fields {
  const kind = index % 20;
  if (kind < 15) return heartbeat();
  if (kind === 15)
    return { ...heartbeat(), event: 'reconnect', outcome: 'success', ok: undefined, latency_ms: undefined };
  const pick = (choices: number): number => Math.floor(Math.random() * choices);
  const common = { id: randomUUID(), time: workerTime, workspace_id: `ws-${pick(WORKSPACES)}`, release: '1.8.0' };
  if (kind === 16)
    return {
      event: 'document_session_open_retry',
      ...common,
      attempts: 2,
      recovered: true,
      item_id: `doc-${pick(99)}`,
    };
  const ending = pick(23) ? { outcome: 'success' } : { outcome: 'error', failure_codes: ['path_not_found'] };
  const names = { operation: `operation-${pick(5)}`, operation_id: randomUUID(), user_id: `user-${pick(500)}` };
  return { event: 'workspace_operation', ...common, ...names, mutating: false, duration_ms: 30 + pick(200), ...ending };
}

export const batchOf = (make: (index: number) => Fields): Fields[] =>
  Array.from({ length: 1000 }, (_, index) => make(index));
