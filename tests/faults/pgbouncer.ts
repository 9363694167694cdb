import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect, vi } from 'vitest';
import { reservePort } from '../support/ports';
import { findBinaries } from '../support/postgres';
import { PATIENTLY } from './requests';

const program = join(findBinaries('pgbouncer') ?? '/usr/sbin', 'pgbouncer');
export const hasPgBouncer = existsSync(program);

const manual = readFileSync(new URL('../../docs/operate/scaling.md', import.meta.url), 'utf8');

/** An empty database and a PgBouncer before it, both set up from the manual's own text. */
export async function startPgBouncer(
  serverUrl: string,
  moreConfig = '',
): Promise<{ url: string; stop(): Promise<void> }> {
  const name = `pooled_${randomUUID().slice(0, 8)}`;
  const block = (language: string): string =>
    manual.split(`\`\`\`${language}\n`)[1].split('```')[0].replaceAll('rollcall', name);

  const admin = postgres(serverUrl, { max: 1 });
  await admin.unsafe(`create role ${name} login; ${block('sql')}`);
  await admin.unsafe(`create database ${name} owner ${name}`).finally(() => admin.end());

  const port = await reservePort();
  const folder = mkdtempSync(join(tmpdir(), 'rollcall-pgbouncer-'));
  chmodSync(folder, 0o755);
  const ports = { 5432: new URL(serverUrl).port, 6432: String(port) };
  const config = block('ini').replace(/[56]432/g, (usual) => ports[usual]);
  writeFileSync(join(folder, 'pgbouncer.ini'), config + moreConfig);
  writeFileSync(join(folder, 'userlist.txt'), `"${name}" "secret"\n`);

  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? ['--user', 'nobody'] : [];
  const pooler = spawn(program, [...user, 'pgbouncer.ini'], { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(pooler, 'exit');
  let output = '';
  pooler.stderr.on('data', (chunk) => {
    output += chunk;
  });
  await vi.waitFor(() => expect(output).toContain('process up'), PATIENTLY);
  return {
    url: `postgres://${name}:secret@127.0.0.1:${port}/${name}`,
    async stop() {
      pooler.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
