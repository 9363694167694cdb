import { folderOf } from './disk';
import type { Db } from './sql';
import { vacuumEmbedded } from './vacuum-embedded';

const isEmbedded = (db: Db): boolean => folderOf(db) !== undefined;

/** How many commits to run at once. With several, this process prepares one while PostgreSQL works on another. */
export const concurrentCommits = (db: Db): number => (isEmbedded(db) ? 1 : 3);

/** The housekeeping that the database does not do itself. Call it about once a minute. */
export const maintain = async (db: Db): Promise<void> => (isEmbedded(db) ? vacuumEmbedded(db) : undefined);
