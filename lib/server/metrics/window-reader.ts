import { dbFor } from '@/db/workloads';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import type { Context } from '@/lib/core/context';
import { FOR_EVER, SECOND } from '@/lib/core/time';
import { readWindows, type StoredWindows, updateWindows } from './stored-windows';
import { within } from './within';

const WAIT_MS = 3 * SECOND;
/** What fails may have run to its time limit, so not every scrape tries it again. */
const TRIES_A_STEP = 5;

/**
 * Reads the stored windows, and first works out those that are due. If that is slow or fails, the scrape gets the last
 * ones, and the work goes on for the next scrape.
 */
export function createWindowReader({
  db,
  log,
  now,
}: Pick<Context, 'db' | 'log' | 'now'>): (groupsByEnv: Map<string, StoredGroup[]>) => Promise<StoredWindows[]> {
  /** For ever, while it is under way. */
  const busyUntil = new Map<string, number>();
  let updates = Promise.resolve();

  /** One at a time, so that metrics never take more than one connection from the pages. */
  function enqueue(windows: StoredWindows): void {
    const key = `${windows.set.stepMs} ${windows.env}`;
    if (now() < (busyUntil.get(key) ?? 0)) return;
    busyUntil.set(key, FOR_EVER);
    updates = updates.then(async () => {
      try {
        await updateWindows(dbFor(db, 'heavy'), windows, now());
        busyUntil.delete(key);
      } catch (err) {
        log.error({ err }, 'Availability metrics could not be worked out');
        busyUntil.set(key, now() + windows.set.stepMs / TRIES_A_STEP);
      }
    });
  }

  return async (groupsByEnv) => {
    const stored = await readWindows(db, groupsByEnv, now());
    const due = stored.filter(({ isDue }) => isDue);
    if (due.length === 0) return stored;
    for (const windows of due) enqueue(windows);
    await within(WAIT_MS, updates, () => undefined);
    return readWindows(db, groupsByEnv, now());
  };
}
