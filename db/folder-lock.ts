import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

type Unlock = () => void;

const LONGEST_SOCKET_PATH = 100;

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), 'listening');
  return server;
}

function isHeld(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(Boolean(socket.destroy())));
    socket.on('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'));
  });
}

/** Each comer listens first and looks for others second, so of two that come together at least one sees the other. */
async function claimBySocket(folder: string, lock: string): Promise<Unlock | null> {
  const own = `${lock}-${randomBytes(6).toString('hex')}`;
  const short = Buffer.byteLength(join(folder, own)) > LONGEST_SOCKET_PATH ? join(tmpdir(), own) : folder;
  if (short !== folder) symlinkSync(folder, short);
  try {
    const server = await listen(join(short, own));
    const unlock = (): void => {
      server.close();
      rmSync(join(folder, own), { force: true });
    };
    const others = readdirSync(folder).filter(
      (name) => new RegExp(`^${lock}-[0-9a-f]{12}$`).test(name) && name !== own,
    );
    if ((await Promise.all(others.map((name) => isHeld(join(short, name))))).includes(true)) {
      unlock();
      return null;
    }
    for (const name of others) rmSync(join(folder, name), { force: true });
    return unlock;
  } finally {
    if (short !== folder) rmSync(short);
  }
}

/** Windows has no socket files, but gives a pipe's name to one process only. */
function claimByPipe(folder: string, lock: string): Promise<Unlock | null> {
  const name = createHash('sha256').update(join(folder.toLowerCase(), lock)).digest('hex');
  return listen(`\\\\.\\pipe\\rollcall-${name}`).then(
    (server) => () => void server.close(),
    () => null,
  );
}

/**
 * Makes the folder and takes it for this process; returns how to let go, or null if another has it.
 * The lock is a listening socket in the folder: it ends with the process however that dies, and involves no process id.
 */
export async function lockFolder(path: string, lock: 'lock' | 'copy' = 'lock'): Promise<Unlock | null> {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const claim = process.platform === 'win32' ? claimByPipe : claimBySocket;
  for (let attempt = 0; attempt < 6; attempt++) {
    const unlock = await claim(realpathSync(path), lock);
    if (unlock) return unlock;
    // Two that come together may both step back.
    await sleep(Math.random() * 150);
  }
  return null;
}
