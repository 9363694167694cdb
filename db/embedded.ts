import { mkdir, rm } from 'node:fs/promises';
import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import { EmbeddedClient, embeddedFolder } from './embedded-client';
import { copyEmbedded } from './embedded-copy';
import { describeFailure } from './errors';
import { lockFolder } from './folder-lock';
import { migrate } from './migrate';
import type { Database } from './open';
import type { Db } from './sql';
import { withWorkloads } from './workloads';

const dbOf = (client: EmbeddedClient): Db =>
  withWorkloads((...use) => drizzle({ client: client.connectionFor(...use) as unknown as PGlite }));

export async function openEmbedded(dataDir: string, { migrated = true } = {}): Promise<Database> {
  let close: (() => Promise<void>) | undefined;
  try {
    // PGlite would let a second process in, and the two would overwrite each other's rows.
    const unlock = await lockFolder(dataDir);
    if (!unlock) throw new Error('it is in use by another Rollcall. Stop that server first');
    const client = new EmbeddedClient(embeddedFolder(dataDir));
    let closing: Promise<void> | undefined;
    close = () => (closing ??= client.close().finally(unlock));
    const db = dbOf(client);
    // Either way a statement runs, so that a folder that cannot be opened is reported here.
    await (migrated ? migrate(db) : db.execute('select'));
    // Not before, and not for a backup or a restore: their statements may take any time.
    if (migrated) client.supervise();
    return { db, close };
  } catch (error) {
    await close?.();
    throw new Error(`Cannot use the data folder ${dataDir} (ROLLCALL_DATA_DIR): ${describeFailure(error)}.`);
  }
}

/** The database itself, unmigrated; or while a server has it open, a copy in the new folder `scratch`, gone once closed. */
export async function openEmbeddedOrCopy(dataDir: string, scratch: string, signal?: AbortSignal): Promise<Database> {
  const unlock = await lockFolder(dataDir);
  if (unlock) {
    unlock();
    return openEmbedded(dataDir, { migrated: false });
  }
  await mkdir(scratch, { mode: 0o700 });
  const discard = (): Promise<void> => rm(scratch, { recursive: true, force: true });
  try {
    await copyEmbedded(embeddedFolder(dataDir), embeddedFolder(scratch), signal);
  } catch (error) {
    await discard();
    throw error;
  }
  const client = new EmbeddedClient(embeddedFolder(scratch));
  return { db: dbOf(client), close: () => client.close().finally(discard) };
}
