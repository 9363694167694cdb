import { dbFor } from '@/db/workloads';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import type { Context } from '@/lib/core/context';
import { SECOND } from '@/lib/core/time';
import { readWindows, type StoredWindows, updateWindows } from './stored-windows';
import { within } from './within';

const WAIT_MS = 3 * SECOND;

/**
 * Reads the stored windows, and first works out those that are due. If that is slow or fails, the scrape gets the last
 * ones, and the work goes on for the next scrape.
 */
export function createWindowReader({
  db,
  log,
  now,
}: Pick<Context, 'db' | 'log' | 'now'>): (groupsByEnv: Map<string, StoredGroup[]>) => Promise<StoredWindows[]> {
  const waiting = new Set<string>();
  let updates = Promise.resolve();

  /** One at a time, so that metrics never take more than one connection from the pages. */
  function enqueue(windows: StoredWindows): void {
    const key = `${windows.set.stepMs} ${windows.env}`;
    if (waiting.has(key)) return;
    waiting.add(key);
    updates = updates
      .then(() => updateWindows(dbFor(db, 'heavy'), windows, now()))
      .catch((err) => log.error({ err }, 'Availability metrics could not be worked out'))
      .then(() => void waiting.delete(key));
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
