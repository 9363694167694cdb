import type { Fields } from '@/lib/core/text/clean';
import { DAY, HOUR, MINUTE } from '@/lib/core/time';
import { HISTORY, NEW_RELEASE, OLD_RELEASE, ROLLOUT_AGO, WORKSPACES } from './cast';
import type { Random } from './random';

const OPERATIONS = [
  { operation: 'workspace_read_items', mutating: false, typicalMs: 70 },
  { operation: 'workspace_read_items', mutating: false, typicalMs: 70 },
  { operation: 'workspace_list_items', mutating: false, typicalMs: 35 },
  { operation: 'workspace_search', mutating: false, typicalMs: 220 },
  { operation: 'workspace_edit_item', mutating: true, typicalMs: 160 },
] as const;

/** One operation as a Worker logs it, with its session-open retry if it had one. */
export function operationAt(time: number, release: string, random: Random): Fields[] {
  const { typicalMs, ...kind } = random.pick(OPERATIONS);
  const workspace_id = random.pick(WORKSPACES);
  const common = { time, workspace_id, release, service: 'workspace-worker', operation_id: `op_${random.hex(10)}` };
  const duration_ms = Math.round((typicalMs * random.between(50, 150) * (random.chance(0.07) ? 6 : 1)) / 100);
  const operation = (fields: Fields): Fields => ({
    event: 'workspace_operation',
    ...common,
    ...kind,
    duration_ms,
    user_id: `u_${random.between(1, 60)}`,
    ...fields,
  });
  const success = operation({ outcome: 'success', requested_count: 1, succeeded_count: 1, failed_count: 0 });

  if (random.chance(workspace_id === 'docs' ? 0.16 : 0.04)) {
    const reset = {
      error_type: 'Error',
      error_message: `Internal error in Durable Object storage caused object to be reset; reference = ${random.hex(24)}`,
    };
    if (release === OLD_RELEASE) return [operation({ outcome: 'error', ...reset })];
    const attempts = random.chance(0.76) ? 2 : 3;
    const recovered = attempts === 2 || random.chance(0.6);
    const item_id = `doc_${random.between(1, random.chance(0.5) ? 4 : 40)}`;
    const retry = { event: 'document_session_open_retry', ...common, item_id, attempts, recovered };
    return [retry, recovered ? success : operation({ outcome: 'rejected', ...reset })];
  }
  if (random.chance(0.025)) {
    const succeeded_count = random.between(0, 3);
    const counts = { requested_count: succeeded_count + 1, succeeded_count, failed_count: 1 };
    return [
      operation({ outcome: succeeded_count ? 'partial' : 'error', ...counts, failure_codes: ['path_not_found'] }),
    ];
  }
  return [success];
}

/** Busier by day than by night. */
export function workerHistory(now: number, random: Random): Fields[] {
  const events: Fields[] = [];
  for (let time = now - HISTORY; time < now; ) {
    events.push(...operationAt(time, time < now - ROLLOUT_AGO ? OLD_RELEASE : NEW_RELEASE, random));
    const calm = 1.4 + Math.cos((((time % DAY) - 2 * HOUR) / DAY) * 2 * Math.PI);
    time += Math.round(random.between(0, 1.6 * MINUTE) * calm) + 1;
  }
  return events;
}
