import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import { databaseAway, jsonReply, Problem, problemReply, type Reply } from '@/lib/api/problem';
import type { Runtime } from '@/lib/runtime';
import { SECOND } from '@/lib/time';

const ANSWER_WITHIN_MS = 4 * SECOND;

/** Takes the locks that ingest takes and commits a write, which a read-only, full or blocked database refuses. */
export function canStoreEvents(db: Db): Promise<boolean> {
  return db
    .transaction(async (tx) => {
      await tx.execute(sql`set local lock_timeout = '500ms'`);
      await tx.execute(sql`lock table agents, only signals, only events, tallies in row exclusive mode`);
      await tx.execute(sql`update observation set seen_at = seen_at`);
      return true;
    })
    .catch(() => false);
}

export async function checkHealth({ db, stalledJobs }: Runtime): Promise<Reply> {
  const answered = await Promise.race([
    db.execute(sql`select 1`).then(
      () => true,
      () => false,
    ),
    sleep(ANSWER_WITHIN_MS, false, { ref: false }),
  ]);
  if (!answered) return problemReply(databaseAway());
  const stalled = stalledJobs();
  if (stalled.length > 0) return problemReply(new Problem(503, `Background work has stalled: ${stalled.join(', ')}.`));
  return jsonReply(200, { status: 'ok' });
}
