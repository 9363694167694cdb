import { folderOf } from './disk';
import type { Db } from './sql';
import { vacuumEmbedded } from './vacuum-embedded';

/** How many commits to run at once. With several, this process prepares one while PostgreSQL works on another. */
export const concurrentCommits = (db: Db): number => (folderOf(db) ? 1 : 3);

/** The housekeeping that the database does not do itself. Call it about once a minute. */
export async function maintain(db: Db): Promise<void> {
  const folder = folderOf(db);
  if (folder) await vacuumEmbedded(db, folder);
}
