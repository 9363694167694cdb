import type { Db } from './sql';

export interface Database {
  db: Db;
  /** Waits for the statements under way. */
  close(): Promise<void>;
}

/** Opens PostgreSQL if there is a URL, else the embedded database, and migrates it. A failure's message is one clear line. */
export async function openDatabase(place: { databaseUrl?: string; dataDir: string }): Promise<Database> {
  // Loaded on demand, so that a PostgreSQL install needs neither WebAssembly nor the native lock.
  if (place.databaseUrl) return (await import('./postgres')).openPostgres(place.databaseUrl);
  return (await import('./embedded')).openEmbedded(place.dataDir);
}
