import { setMaxListeners } from 'node:events';
import type { ReadReplica } from '@/db/open';
import { Queue } from '@/db/queue';
import type { Db } from '@/db/sql';
import { dbFor } from '@/db/workloads';
import { Problem } from '@/lib/core/api/problem';
import type { Context } from '@/lib/core/context';
import { SECOND } from '@/lib/core/time';
import { createHistoryReader } from './read-replica';

/** `history` is `heavy`, but may be answered by the read replica. So it never shows a live state or advice on a retry. */
export type ReadWorkload = 'live' | 'heavy' | 'history';

/** Where a read is answered from, and as of when. */
export interface Source {
  db: Db;
  now: number;
  /** How far it is behind the primary. Set for history only, and only if there is a read replica. */
  lagMs?: number;
}

/** Bounds the reads of the API that are under way. */
export interface Reads {
  /** Rejects with a 503 when too many are waiting. Once `signal` aborts, the read costs no more. */
  run<Result>(workload: ReadWorkload, signal: AbortSignal, read: (source: Source) => Promise<Result>): Promise<Result>;
  queues: Record<'live' | 'heavy', Queue>;
}

/** Under the 8 s after which a page says that Rollcall is not answering. */
const WAITING = { mostWaiting: 100, longestWaitMs: 7 * SECOND };
const RETRY_AFTER_S = 3;
/** As nginx logs a request whose caller has left. */
const CALLER_GONE = 499;

const busyWith = (what: string) => (): Problem =>
  new Problem(
    503,
    `Rollcall is busy with other ${what}. Events and paging go first. Try again shortly.`,
    RETRY_AFTER_S,
  );

export function createReads(context: Context, replica?: ReadReplica): Reads {
  const { db, now } = context;
  const readHistory = replica && createHistoryReader(context, replica);
  const queues = {
    live: new Queue({ atOnce: 6, ...WAITING }, busyWith('reads')),
    heavy: new Queue({ atOnce: 3, ...WAITING }, busyWith('searches and reads of history')),
  };
  return {
    queues,
    async run(workload, signal, read) {
      const kind = workload === 'live' ? 'live' : 'heavy';
      // Each statement under way listens.
      setMaxListeners(1000, signal);
      const primary = dbFor(db, kind, signal);
      const start = (): ReturnType<typeof read> =>
        workload === 'history' && readHistory ? readHistory(primary, signal, read) : read({ db: primary, now: now() });
      try {
        return await queues[kind].run(start, { signal });
      } catch (error) {
        throw signal.aborted ? new Problem(CALLER_GONE, 'The request was cancelled.') : error;
      }
    },
  };
}
