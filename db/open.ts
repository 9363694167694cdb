import type { Db } from './sql';

export interface Place {
  databaseUrl?: string;
  dataDir: string;
}

export interface Database {
  db: Db;
  /** Waits for the statements under way. */
  close(): Promise<void>;
}

/** Opens PostgreSQL if there is a URL, else the embedded database, and migrates it. A failure's message is one clear line. */
export async function openDatabase(place: Place): Promise<Database> {
  // Loaded on demand, so that a PostgreSQL install needs neither WebAssembly nor the native lock.
  if (place.databaseUrl) return (await import('./postgres')).openPostgres(place.databaseUrl);
  return (await import('./embedded')).openEmbedded(place.dataDir);
}

/** For backup and restore: the database as it is, on one connection whose statements may take any time. */
export async function openUnmigrated(place: Place): Promise<Database> {
  if (place.databaseUrl) return (await import('./postgres-unmigrated')).openUnmigratedPostgres(place.databaseUrl);
  return (await import('./embedded')).openEmbedded(place.dataDir, { migrated: false });
}
