import { join } from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import { driverMessage } from './driver-message';
import { EmbeddedClient } from './embedded-client';
import { lockFolder } from './folder-lock';
import { migrate } from './migrate';
import type { Database } from './open';

export async function openEmbedded(dataDir: string): Promise<Database> {
  let close: (() => Promise<void>) | undefined;
  try {
    // PGlite would let a second process in, and the two would overwrite each other's rows.
    const unlock = await lockFolder(dataDir);
    if (!unlock) throw new Error('it is in use by another Rollcall. Stop that server first');
    const client = new EmbeddedClient(join(dataDir, 'postgres'));
    let closing: Promise<void> | undefined;
    close = () => (closing ??= client.close().finally(unlock));
    const db = drizzle({ client: client as unknown as PGlite });
    await migrate(db);
    return { db, close };
  } catch (error) {
    await close?.();
    throw new Error(`Cannot use the data folder ${dataDir} (ROLLCALL_DATA_DIR): ${driverMessage(error)}.`);
  }
}
