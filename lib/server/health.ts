import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { databaseAway, jsonReply, Problem, problemReply, type Reply } from '@/lib/api/problem';
import type { Runtime } from '@/lib/runtime';
import { SECOND } from '@/lib/time';

const ANSWER_WITHIN_MS = 4 * SECOND;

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
