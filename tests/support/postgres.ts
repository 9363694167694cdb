import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import postgres from 'postgres';
import { openDatabase } from '@/db/open';
import { reservePort } from './ports';
import { scratchRoot } from './scratch-root';

const TEMPLATE = 'migrated';
/** Nothing needs to outlast a crash, and autovacuum would go on visiting each finished test's database. */
const DISPOSABLE = ['fsync=off', 'synchronous_commit=off', 'full_page_writes=off', 'autovacuum=off'];

/** The folder that holds all of these programs. */
export function findBinaries(...names: string[]): string | undefined {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian).filter((version) => Number(version) >= 15) : [];
  return [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(debian, version, 'bin')),
    ...(process.env.CONDA_PREFIX ? [join(process.env.CONDA_PREFIX, 'bin')] : []),
  ].find((folder) => names.every((name) => existsSync(join(folder, name))));
}

/** PostgreSQL refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Starts a throw-away PostgreSQL, or returns null if none is installed. */
export async function startPostgres({
  durable = false,
  within = tmpdir(),
  standbyOf = '',
  port = 0,
} = {}): Promise<{ url: string; stop(): Promise<void> } | null> {
  const binaries = findBinaries('initdb', 'postgres', 'pg_basebackup');
  if (!binaries) return null;
  const folder = mkdtempSync(join(within, 'rollcall-postgres-'));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const init = ['-D', folder, '-U', 'rollcall', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  const follow = ['-D', folder, '-d', standbyOf, '--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
  await promisify(execFile)(join(binaries, standbyOf ? 'pg_basebackup' : 'initdb'), standbyOf ? follow : init, options);

  port ||= await reservePort();
  const config = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'max_connections=300'];
  const args = ['-D', folder, ...[...config, ...(durable ? [] : DISPOSABLE)].flatMap((line) => ['-c', line])];
  const server = spawn(join(binaries, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  await new Promise<void>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      output += chunk;
      if (!/ready to accept (read-only )?connections/.test(output)) return;
      server.stderr.off('data', read).resume();
      resolve();
    };
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${output}`)), reject);
  });
  return {
    url: `postgres://rollcall@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill('SIGQUIT');
      await exited;
      // This can take many seconds. Blocking for them would make Vitest time out its workers' exit.
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function create(serverUrl: string, name: string, options = ''): Promise<string> {
  const admin = postgres(serverUrl, { max: 1 });
  await admin.unsafe(`create database ${name} ${options}`).finally(() => admin.end());
  return new URL(`/${name}`, serverUrl).href;
}

const newName = (): string => `test_${randomUUID().replaceAll('-', '')}`;

/** Makes an empty database on that server and returns its URL. */
export const createDatabase = (serverUrl: string): Promise<string> => create(serverUrl, newName());

/** The same, but already migrated. The server must come from `startSharedPostgres`. */
export const createMigratedDatabase = (serverUrl: string): Promise<string> =>
  create(serverUrl, newName(), `template ${TEMPLATE} strategy file_copy`);

/** The one that a whole run of tests shares. Its workers find it in TEST_POSTGRES_URL, which is empty if there is none. */
export async function startSharedPostgres(): ReturnType<typeof startPostgres> {
  const server = await startPostgres({ within: scratchRoot() });
  process.env.TEST_POSTGRES_URL = server?.url ?? '';
  if (!server && process.env.CI) throw new Error('CI must test on PostgreSQL, but initdb and postgres were not found.');
  if (!server) return null;
  try {
    await (await openDatabase({ databaseUrl: await create(server.url, TEMPLATE), dataDir: '' })).close();
  } catch (error) {
    await server.stop();
    throw error;
  }
  return server;
}
