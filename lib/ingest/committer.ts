import { createPartitions, type PartitionedTable } from '@/db/partitions';
import { databaseAway } from '@/lib/api/problem';
import { isAgentEvent } from '@/lib/events/event';
import type { Runtime } from '@/lib/runtime';
import { DAY, floorTo } from '@/lib/time';
import type { Entry } from './entry';
import type { Parcel } from './intake';
import { storeEntries } from './store-entries';

/** A deadlock between replicas, or a partition that another one has dropped: nothing was written, and a retry heals it. */
const PASSING = new Set(['40P01', '40001', '23514']);
/** Faults in the data rather than the database: classes 22, 23 and 54. */
const OF_THE_DATA = /^(?:22|23|54)/;

function sqlState(error: unknown): string {
  const { code, cause } = error as { code?: unknown; cause?: unknown };
  return typeof code === 'string' ? code : cause ? sqlState(cause) : '';
}

/** Stores parcels in one transaction and settles each. Never throws; resolves to false when the database is away. */
export function createCommitter({
  db,
  log,
  now,
}: Pick<Runtime, 'db' | 'log' | 'now'>): (parcels: Parcel[]) => Promise<boolean> {
  const knownDays: Record<PartitionedTable, Set<number>> = { signals: new Set(), events: new Set() };

  async function makeRoom(table: PartitionedTable, entries: Entry[]): Promise<void> {
    const days = [...new Set(entries.map(({ time }) => floorTo(time, DAY)))].filter(
      (day) => !knownDays[table].has(day),
    );
    if (days.length === 0) return;
    await createPartitions(db, table, days);
    for (const day of days) knownDays[table].add(day);
  }

  async function write(entries: Entry[], triesLeft: number): Promise<Set<Entry>> {
    try {
      await makeRoom(
        'signals',
        entries.filter(({ event }) => isAgentEvent(event)),
      );
      await makeRoom(
        'events',
        entries.filter(({ event }) => event.event !== 'heartbeat'),
      );
      return await db.transaction((tx) => storeEntries(tx, entries, now));
    } catch (error) {
      for (const days of Object.values(knownDays)) days.clear();
      if (triesLeft === 0 || !PASSING.has(sqlState(error))) throw error;
      return write(entries, triesLeft - 1);
    }
  }

  return async function commit(parcels: Parcel[]): Promise<boolean> {
    try {
      const stored = await write(
        parcels.flatMap(({ entries }) => entries),
        2,
      );
      for (const { entries, resolve } of parcels) resolve(entries.filter((entry) => stored.has(entry)));
      return true;
    } catch (error) {
      const isOfTheData = OF_THE_DATA.test(sqlState(error));
      if (parcels.length > 1 && isOfTheData) {
        // One request must not cost those that happened to share its commit.
        for (const parcel of parcels) await commit([parcel]);
        return true;
      }
      log.error({ err: error }, 'Events could not be stored');
      for (const { reject } of parcels) reject(databaseAway());
      return isOfTheData;
    }
  };
}
