import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import { EmbeddedClient, embeddedFolder } from './embedded-client';
import { describeFailure } from './errors';
import { lockFolder } from './folder-lock';
import { migrate } from './migrate';
import type { Database } from './open';
import { withWorkloads } from './workloads';

export async function openEmbedded(dataDir: string, { migrated = true } = {}): Promise<Database> {
  let close: (() => Promise<void>) | undefined;
  try {
    // PGlite would let a second process in, and the two would overwrite each other's rows.
    const unlock = await lockFolder(dataDir);
    if (!unlock) throw new Error('it is in use by another Rollcall. Stop that server first');
    const client = new EmbeddedClient(embeddedFolder(dataDir));
    let closing: Promise<void> | undefined;
    close = () => (closing ??= client.close().finally(unlock));
    const db = withWorkloads((...use) => drizzle({ client: client.connectionFor(...use) as unknown as PGlite }));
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
