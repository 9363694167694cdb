import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { driverMessage, temporaryErrorOf } from '@/db/errors';
import type { ReadReplica } from '@/db/open';
import { type Db, row } from '@/db/sql';
import type { Context } from '@/lib/core/context';
import { MINUTE, SECOND } from '@/lib/core/time';
import type { Source } from './reads';

const ANSWER_WITHIN_MS = 2 * SECOND;
const TRY_AGAIN_AFTER_MS = 10 * SECOND;
const MOST_LAG_MS = 5 * MINUTE;

const positionRow = z.object({ database: z.string(), seen_at: z.number() });
type Position = z.infer<typeof positionRow>;

/** By the latest proof of observation that a server has. While the primary writes nothing, both have the same. */
const readPosition = (db: Db): Promise<Position> =>
  row(
    db,
    positionRow,
    sql`select system_identifier || ' ' || current_database() as database,
          coalesce((select seen_at from observation), 0) as seen_at from pg_control_system()`,
  );

export type HistoryReader = <Result>(
  primary: Db,
  signal: AbortSignal,
  read: (source: Source) => Promise<Result>,
) => Promise<Result>;

/** Answers from the read replica while that is of use, and otherwise from the primary. */
export function createHistoryReader({ log, now }: Context, replica: ReadReplica): HistoryReader {
  let failedAt: number | null = null;

  async function measure(primary: Db, signal: AbortSignal): Promise<Source> {
    // The primary first, so that the time between the two is not taken for lag.
    const ahead = await readPosition(primary);
    const late = sleep(ANSWER_WITHIN_MS, null, { ref: false });
    const found = await Promise.race([
      replica.db(signal).then(async (db) => ({ db, ...(await readPosition(db)) })),
      late,
    ]);
    if (!found) throw new Error(`it did not answer within ${ANSWER_WITHIN_MS / SECOND} s`);
    if (found.database !== ahead.database) throw new Error('it is not a standby of the database in DATABASE_URL');
    const lagMs = Math.max(0, ahead.seen_at - found.seen_at);
    if (lagMs > MOST_LAG_MS) throw new Error(`it is over ${MOST_LAG_MS / MINUTE} minutes behind`);
    // As of the time that it has reached, or its lag would show as Rollcall's own downtime.
    return { db: found.db, now: now() - lagMs, lagMs };
  }

  async function findSource(primary: Db, signal: AbortSignal): Promise<Source | null> {
    if (failedAt !== null && Math.abs(now() - failedAt) < TRY_AGAIN_AFTER_MS) return null;
    try {
      const source = await measure(primary, signal);
      if (failedAt !== null) log.info('History is read from the read replica again');
      failedAt = null;
      return source;
    } catch (error) {
      signal.throwIfAborted();
      if (failedAt === null) {
        log.warn(
          { cause: driverMessage(error) },
          'The read replica cannot be used, so history is read from the primary',
        );
      }
      failedAt = now();
      return null;
    }
  }

  return async (primary, signal, read) => {
    const source = await findSource(primary, signal);
    try {
      if (source) return await read(source);
    } catch (error) {
      // A read that is too slow for a sound replica would only load the primary too. Any other failure may come of lag.
      if (temporaryErrorOf(error) === 'timeout' && (await findSource(primary, signal))) throw error;
    }
    return read({ db: primary, now: now(), lagMs: 0 });
  };
}
