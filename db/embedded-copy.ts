import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sql } from 'drizzle-orm';
import { readDisk } from './disk';
import { lockFolder } from './folder-lock';
import { type Db, hasRows } from './sql';

/** A checkpoint and a copy each hold this lock of the data folder, because a checkpoint frees log that a copy needs. */
const LOCK = 'copy';
const LOCK_WITHIN_MS = 30_000;
const LOG = 'pg_wal';
const CONTROL = 'global/pg_control';
const TRIES = 3;
/** For the server, which may be on the same disk. */
const SPARE_BYTES = 256 * 2 ** 20;

/** Frees the write-ahead log, unless a copy is being made. One that is stuck must not fill the disk. */
export async function checkpoint(db: Db, folder: string): Promise<void> {
  // A full disk has no room for the lock, and needs the checkpoint most.
  const unlock = await lockFolder(dirname(folder), LOCK).catch(() => () => {});
  try {
    const overdue = sql`select from pg_control_checkpoint() where checkpoint_time < now() - interval '30 minutes'`;
    if (unlock || (await hasRows(db, overdue))) await db.execute(sql`checkpoint`);
  } finally {
    unlock?.();
  }
}

/** The log says what became of a file that has gone meanwhile. */
function ignoreGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function sizeOf(path: string): Promise<number> {
  const found = await stat(path).catch(ignoreGone);
  if (!found?.isDirectory()) return found?.size ?? 0;
  const sizes = await Promise.all((await readdir(path)).map((name) => sizeOf(join(path, name))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

async function copyTree(from: string, to: string, signal?: AbortSignal): Promise<void> {
  await mkdir(to, { mode: 0o700 });
  for (const entry of (await readdir(from, { withFileTypes: true }).catch(ignoreGone)) ?? []) {
    signal?.throwIfAborted();
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.name === LOG) continue;
    if (entry.isDirectory()) await copyTree(source, target, signal);
    else await copyFile(source, target, constants.COPYFILE_FICLONE).catch(ignoreGone);
  }
}

async function requireSpace(folder: string, target: string): Promise<void> {
  // Half as much again, for what is made from the copy.
  const needed = (await sizeOf(folder)) * 1.5 + SPARE_BYTES;
  const disk = await readDisk(dirname(target));
  if (!disk || disk.free >= needed) return;
  throw new Error(
    `its disk needs ${Math.ceil(needed / 1e6)} MB free while the server runs. Choose another disk, or stop the server first`,
  );
}

/**
 * Copies an embedded database that another process has open, and holds up none of its statements. The files are copied
 * first and the log last, so opening the copy replays it to one moment, as after a crash. That holds only if no
 * checkpoint came between, which would have changed the control file.
 */
export async function copyEmbedded(folder: string, target: string, signal?: AbortSignal): Promise<void> {
  await requireSpace(folder, target);
  const until = performance.now() + LOCK_WITHIN_MS;
  let unlock = await lockFolder(dirname(folder), LOCK);
  while (!unlock) {
    signal?.throwIfAborted();
    if (performance.now() > until) throw new Error('another backup of this database is running');
    unlock = await lockFolder(dirname(folder), LOCK);
  }
  try {
    for (let tried = 0; tried < TRIES; tried++) {
      const control = await readFile(join(folder, CONTROL));
      await copyTree(folder, target, signal);
      await copyTree(join(folder, LOG), join(target, LOG), signal);
      if (control.equals(await readFile(join(folder, CONTROL)))) return;
      await rm(target, { recursive: true });
    }
    throw new Error('the server restarted or wrote a checkpoint during each try. Try again, or stop the server first');
  } finally {
    unlock();
  }
}
