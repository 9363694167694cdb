import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect, vi } from 'vitest';
import { createDatabase, startPostgres } from '../support/postgres';
import { PATIENTLY } from './requests';

function childrenOf(parent: number): number[] {
  const isChild = (pid: number): boolean => {
    try {
      return readFileSync(`/proc/${pid}/status`, 'utf8').includes(`\nPPid:\t${parent}\n`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').map(Number).filter(Boolean).filter(isChild);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // A backend may end between being listed and being signalled.
  }
}

/** A durable PostgreSQL that no other test uses, with ways to break it. Linux only. */
export async function startFragilePostgres({ standbyOf = '', port = 0 } = {}) {
  const first = await startPostgres({ durable: true, standbyOf, port });
  if (!first) throw new Error('PostgreSQL is not installed.');
  const url = standbyOf ? new URL(new URL(standbyOf).pathname, first.url).href : await createDatabase(first.url);

  /** On a new connection each time, since the faults end or freeze any other. */
  async function run(...statements: string[]) {
    const admin = postgres(first.url, { max: 1, onnotice: () => {} });
    try {
      let result: postgres.Row[] = [];
      for (const statement of statements) result = await admin.unsafe(statement);
      return result;
    } finally {
      await admin.end();
    }
  }

  const [{ data_directory: folder }] = await run('show data_directory');
  let postmaster = Number.parseInt(readFileSync(join(folder, 'postmaster.pid'), 'utf8'), 10);
  let restarted: ChildProcess | undefined;
  let frozen: number[] = [];

  function freeze(): void {
    // The postmaster first, so that it starts no more.
    signal(postmaster, 'SIGSTOP');
    frozen = [postmaster, ...childrenOf(postmaster)];
    for (const pid of frozen) signal(pid, 'SIGSTOP');
  }

  function thaw(): void {
    for (const pid of frozen.splice(0)) signal(pid, 'SIGCONT');
  }

  return {
    url,
    name: new URL(url).pathname.slice(1),
    run,
    freeze,
    thaw,
    /** As `pg_ctl stop -m immediate`: nothing more is written, and the next start must replay the log. */
    async crash(): Promise<void> {
      signal(postmaster, 'SIGQUIT');
      await vi.waitFor(() => expect(existsSync(`/proc/${postmaster}`)).toBe(false), PATIENTLY);
    },
    async restart(): Promise<void> {
      const line = readFileSync(join(folder, 'postmaster.opts'), 'utf8');
      const [program, ...args] = line.trim().replace(/"$/, '').split(/"? "/);
      const { uid, gid } = statSync(folder);
      restarted = spawn(program, args, {
        uid,
        gid,
        cwd: folder,
        env: { ...process.env, LC_ALL: 'C' },
        stdio: 'ignore',
      });
      postmaster = restarted.pid;
      await vi.waitFor(() => run('select 1'), PATIENTLY);
    },
    async stop(): Promise<void> {
      thaw();
      if (restarted?.kill('SIGQUIT')) await once(restarted, 'exit');
      await first.stop();
    },
  };
}
