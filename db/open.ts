import { existsSync } from 'node:fs';
import { embeddedFolder } from './embedded-client';
import type { Db } from './sql';

export interface Place {
  databaseUrl?: string;
  dataDir: string;
}

export interface Database {
  db: Db;
  /** Waits for the statements under way. */
  close(): Promise<void>;
  /** Tells each time that writes move to another of its hosts. */
  onFailover?(listener: (host: string) => void): void;
}

/** A standby of PostgreSQL, for reads that may be a little behind. */
export interface ReadReplica {
  db(signal: AbortSignal): Promise<Db>;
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
  if (place.databaseUrl) return (await import('./postgres')).openUnmigratedPostgres(place.databaseUrl);
  return (await import('./embedded')).openEmbedded(place.dataDir, { migrated: false });
}

export const openReadReplica = async (url: string): Promise<ReadReplica> =>
  (await import('./postgres')).openPostgresReplica(url);

/** For a backup: as `openUnmigrated`, but an embedded database that a server has open is read from a copy in `scratch`. */
export async function openToBackUp(place: Place, scratch: string, signal?: AbortSignal): Promise<Database> {
  if (place.databaseUrl) return openUnmigrated(place);
  return (await import('./embedded')).openEmbeddedOrCopy(place.dataDir, scratch, signal);
}

/** Where the data is, for a person. It never shows the URL, which may hold a password. */
export const describePlace = ({ databaseUrl, dataDir }: Place): string => (databaseUrl ? 'PostgreSQL' : dataDir);

/** Whether other processes can open the database while a server has it open. */
export const isShared = ({ databaseUrl }: Place): boolean => databaseUrl !== undefined;

/** Whether opening it would create it. */
export const isNew = ({ databaseUrl, dataDir }: Place): boolean => !databaseUrl && !existsSync(embeddedFolder(dataDir));
