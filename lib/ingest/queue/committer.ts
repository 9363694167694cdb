import { sqlState } from '@/db/errors';
import { createPartitions } from '@/db/partitions';
import { problemToRetry } from '@/lib/core/api/fault';
import type { Problem } from '@/lib/core/api/problem';
import { chunks } from '@/lib/core/collections';
import type { Context } from '@/lib/core/context';
import { DAY, floorTo } from '@/lib/core/time';
import { type Entry, isFromAgent } from '@/lib/ingest/prepare/entry';
import { countFailedInvocations } from '@/lib/ingest/store/count-failed-invocations';
import { storeEntries } from '@/lib/ingest/store/store-entries';
import { createFastPath } from '@/lib/ingest/store/store-fast-path';
import type { Batch } from './write-queue';

/** A deadlock between replicas, or a partition that another one has dropped: nothing was written, and a retry heals it. */
const RETRYABLE = new Set(['40P01', '40001', '23514']);
/** Faults in the data rather than the database: classes 22, 23 and 54. */
const OF_THE_DATA = /^(?:22|23|54)/;
/** Those that no other row has a part in, so that the same event would meet them every time. */
const OF_THE_EVENT = /^(?:22|23502|23514|54)/;

const unsettled = ({ entries, results }: Batch): Entry[] => entries.filter((entry) => !results.has(entry));

/** Stores batches together and settles each. Never throws; resolves to a problem that later commits would meet too. */
export function createCommitter(context: Context): (batches: Batch[]) => Promise<Problem | undefined> {
  const { db, log, now } = context;
  const fastPath = createFastPath(db);
  const knownDays: Record<'signals' | 'events', Set<number>> = { signals: new Set(), events: new Set() };

  async function ensurePartitions(entries: readonly Entry[]): Promise<void> {
    const missing: typeof knownDays = { signals: new Set(), events: new Set() };
    for (const entry of entries) {
      const day = floorTo(entry.time, DAY);
      if (isFromAgent(entry) && !knownDays.signals.has(day)) missing.signals.add(day);
      if (entry.event.event !== 'heartbeat' && !knownDays.events.has(day)) missing.events.add(day);
    }
    for (const table of ['signals', 'events'] as const) {
      if (missing[table].size > 0) await createPartitions(db, table, [...missing[table]]);
      for (const day of missing[table]) knownDays[table].add(day);
    }
  }

  async function write(batches: Batch[], triesLeft: number): Promise<void> {
    try {
      await countFailedInvocations(
        db,
        batches.flatMap(({ failed }) => failed),
      );
      const entries = batches.flatMap(unsettled);
      await ensurePartitions(entries);
      const stored = await fastPath.store(entries, now());
      for (const batch of batches) {
        for (const entry of batch.entries) if (stored.has(entry)) batch.results.set(entry, 'stored');
        if (batch.entries.every((entry) => batch.results.has(entry))) batch.resolve();
      }
      if (stored.size === entries.length) return;

      const others = batches.flatMap(unsettled);
      const results = await db.transaction((tx) => storeEntries(tx, others, context));
      fastPath.learn(others);
      for (const batch of batches) {
        for (const entry of batch.entries) {
          const result = results.get(entry);
          if (result) batch.results.set(entry, result);
        }
        batch.resolve();
      }
    } catch (error) {
      for (const days of Object.values(knownDays)) days.clear();
      if (triesLeft === 0 || !RETRYABLE.has(sqlState(error))) throw error;
      return write(batches, triesLeft - 1);
    }
  }

  /** Halves a batch until the events that the database refuses stand alone. */
  async function commitHalves(batch: Batch): Promise<Problem | undefined> {
    const entries = unsettled(batch);
    let refused: Problem | undefined;
    for (const half of chunks(entries, Math.ceil(entries.length / 2))) {
      const problem = await commit([{ ...batch, entries: half, resolve: () => {}, reject: (why) => (refused = why) }]);
      if (!refused) continue;
      batch.reject(refused);
      return problem;
    }
    batch.resolve();
    return undefined;
  }

  async function commit(batches: Batch[]): Promise<Problem | undefined> {
    try {
      await write(batches, 2);
      return undefined;
    } catch (error) {
      const isOfTheData = OF_THE_DATA.test(sqlState(error));
      const [batch, another] = batches;
      if (another && isOfTheData) {
        // One request must not cost those that happened to share its commit.
        for (const each of batches) await commit([each]);
        return undefined;
      }
      const [entry, second] = batch && OF_THE_EVENT.test(sqlState(error)) ? unsettled(batch) : [];
      if (batch && second) return commitHalves(batch);
      log.error({ err: error }, 'Events could not be stored');
      if (batch && entry) {
        batch.results.set(entry, 'unstorable');
        batch.resolve();
        return undefined;
      }
      const problem = problemToRetry(error);
      for (const { reject } of batches) reject(problem);
      return isOfTheData ? undefined : problem;
    }
  }

  return commit;
}
