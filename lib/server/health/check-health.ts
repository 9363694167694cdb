import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, row } from '@/db/sql';
import { dbFor } from '@/db/workloads';
import { diskFull, problemToRetry } from '@/lib/core/api/fault';
import { databaseAway, jsonReply, Problem, problemReply, type Reply } from '@/lib/core/api/problem';
import { SECOND } from '@/lib/core/time';
import type { Runtime } from '@/lib/web/runtime';

const ANSWER_WITHIN_MS = 4 * SECOND;
const WRITTEN_WITHIN_MS = 10 * SECOND;

/** Takes the locks that ingest takes and commits a write, which a read-only, full or blocked database refuses. */
export function canStoreEvents(db: Db): Promise<boolean> {
  return db
    .transaction(async (tx) => {
      await tx.execute(sql`set local lock_timeout = '500ms'`);
      await tx.execute(sql`lock table agents, only signals, only events, rollups in row exclusive mode`);
      await tx.execute(sql`update observation set seen_at = seen_at`);
      return true;
    })
    .catch(() => false);
}

const healthRow = z.object({ seen_at: z.number().nullable() });

/** When `observe` last wrote, or why nothing can be written. It changes nothing: anyone may ask, as often as they like. */
function probe(db: Db): Promise<{ fault?: Problem; seenAt?: number | null }> {
  const reading = row(
    db,
    healthRow,
    // A read-only connection refuses the empty delete, and is then replaced. One that was only asked would stay.
    sql`with tried as (delete from observation where false) select (select seen_at from observation) as seen_at`,
  ).then(({ seen_at }) => ({ seenAt: seen_at }));
  return Promise.race([
    reading.catch((error: unknown) => ({ fault: problemToRetry(error) })),
    sleep(ANSWER_WITHIN_MS, null, { ref: false }).then(() => ({ fault: databaseAway() })),
  ]);
}

export async function checkHealth({ db, now, stalledJobs, writeQueue }: Runtime): Promise<Reply> {
  if (writeQueue.isFull()) return problemReply(diskFull());
  const askedAt = now();
  const { fault, seenAt } = await probe(db);
  if (fault) return problemReply(fault);
  if (askedAt - (seenAt ?? askedAt) > WRITTEN_WITHIN_MS) {
    const words = `The database is reachable, but no write has succeeded for over ${WRITTEN_WITHIN_MS / SECOND} s.`;
    return problemReply(new Problem(503, words, 2));
  }
  const stalled = stalledJobs();
  if (stalled.length > 0) return problemReply(new Problem(503, `Background work has stalled: ${stalled.join(', ')}.`));
  return jsonReply(200, { status: 'ok' });
}

/** Callers share a probe, so that a flood of them takes one connection. */
const probing = new WeakMap<Db, ReturnType<typeof probe>>();

/** Whether this process can take events. No job has a say: one that stalls does so on every replica at once. */
export async function checkReady({ db, writeQueue }: Runtime): Promise<Reply> {
  if (writeQueue.isFull()) return problemReply(diskFull());
  const shared = probing.get(db) ?? probe(dbFor(db, 'ingest')).finally(() => probing.delete(db));
  probing.set(db, shared);
  const { fault } = await shared;
  if (fault) return problemReply(fault);
  if (writeQueue.isBlocked()) return problemReply(new Problem(503, 'Writes of events are failing or stuck.', 2));
  return jsonReply(200, { status: 'ok' });
}
