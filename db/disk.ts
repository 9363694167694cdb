import { randomBytes } from 'node:crypto';
import { statfs } from 'node:fs/promises';
import { sql } from 'drizzle-orm';
import type { EmbeddedConnection } from './embedded-client';
import { temporaryErrorOf } from './errors';
import type { Db } from './sql';

/** In bytes. */
export interface Disk {
  free: number;
  size: number;
}

/** Null for a file system that tells no size. */
export async function readDisk(folder: string): Promise<Disk | null> {
  const { bavail, blocks, bsize } = await statfs(folder);
  return blocks > 0 ? { free: bavail * bsize, size: blocks * bsize } : null;
}

/** Where the embedded database keeps its files. Undefined on PostgreSQL. */
export const folderOf = (db: Db): string | undefined =>
  (db as { $client?: Partial<EmbeddedConnection> }).$client?.folder;

/** Null on PostgreSQL, which has no way to tell a client how much room it has. */
export async function diskOf(db: Db): Promise<Disk | null> {
  const folder = folderOf(db);
  return folder ? readDisk(folder) : null;
}

/** Rejects if the disk is full, and for no other reason. It finds out by writing a megabyte, which it does not keep. */
export async function requireRoom(db: Db): Promise<void> {
  const table = sql.identifier(`room_${randomBytes(6).toString('hex')}`);
  try {
    await db.transaction(async (tx) => {
      await tx.execute(sql`create unlogged table ${table} as select repeat('x', 1000) from generate_series(1, 1000)`);
      tx.rollback();
    });
  } catch (error) {
    if (temporaryErrorOf(error) === 'disk_full') throw error;
  }
}
