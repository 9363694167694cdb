import { DEMO_ENV } from '@/lib/access/auth/caller';
import { createKey } from '@/lib/access/auth/keys';
import { groupBy } from '@/lib/core/collections';
import type { Fields } from '@/lib/core/text/clean';
import { ceilTo, DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time';
import type { Item, Remark } from '@/lib/ingest/formats/format';
import { ingest } from '@/lib/ingest/ingest';
import type { Runtime } from '@/lib/web/runtime';
import { WORKSPACES } from './cast';
import type { Random } from './random';

type Parts = Pick<Runtime, 'db' | 'settings' | 'writeQueue' | 'now'>;

const BATCH_EVERY = 5 * MINUTE;
const SERVICE = 'search-worker';

/** Delivers a Worker's events as they would have arrived, a few minutes at a time, which gives its sender a past. */
export async function replayWorker(runtime: Parts, keyId: string, events: Fields[], now: number): Promise<void> {
  const batches = groupBy(events, ({ time }) => Math.min(now, ceilTo(Number(time), BATCH_EVERY)));
  const origin = { env: DEMO_ENV, keyId, endpoint: '/api/v1/events' };
  await Promise.all(
    [...batches].map(([time, batch]) =>
      ingest(
        runtime,
        batch.map((sent) => ({ sent })),
        { ...origin, time },
      ),
    ),
  );
}

function logpushBatch(time: number, random: Random): (Item | Remark)[] {
  const search = (fields?: Fields): Item => ({
    sent: {
      event: 'workspace_operation',
      operation: 'workspace_search',
      outcome: 'success',
      service: SERVICE,
      workspace_id: random.pick(WORKSPACES),
      time: time - random.between(20 * SECOND, 70 * SECOND),
      ...(random.chance(0.6) && { operation_id: `op_${random.hex(10)}` }),
      mutating: false,
      duration_ms: random.between(110, 330),
      ...fields,
    },
  });
  const batch: (Item | Remark)[] = Array.from({ length: random.between(1, 3) }, () => search());
  for (let lines = random.between(2, 9); lines > 0; lines -= 1) batch.push({ remark: 'ignored', service: SERVICE });
  if (random.chance(0.04)) batch.push({ remark: 'truncated', service: SERVICE });
  if (random.chance(0.06)) batch.push(search({ outcome: 'timeout' }));
  if (random.chance(0.03)) batch.push(search({ workspace_id: undefined }));
  return batch;
}

/** A Logpush job with faults of its own, which stopped three hours ago. */
export async function replayQuietSender(runtime: Parts, now: number, random: Random): Promise<void> {
  const { id } = await createKey(runtime.db, { name: 'Demo account', kind: 'ingest', env: DEMO_ENV }, now);
  const origin = { env: DEMO_ENV, keyId: id, endpoint: '/api/v1/cloudflare/logpush' };
  const deliveries: Promise<unknown>[] = [];
  for (let time = now - DAY; time < now - 3 * HOUR; time += 2 * BATCH_EVERY) {
    deliveries.push(ingest(runtime, logpushBatch(time, random), { ...origin, time }));
  }
  await Promise.all(deliveries);
}
