import { execFileSync } from 'node:child_process';
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { findBinaries } from '../tests/support/postgres';
import { batchOf, mixed } from './fleet';
import { median } from './load';
import { RUN_MS } from './server';

const TABLE = `create table plain (id text primary key, workspace_id text, time bigint, body jsonb);
  create index on plain (workspace_id, time)`;

const ONE_ROW = `\\set workspace random(1, 200)
insert into plain values (gen_random_uuid(), 'ws-' || :workspace, extract(epoch from now()) * 1000, '{"ok": true}');
`;

async function withTable(url: string, measure: (sql: postgres.Sql) => Promise<number>): Promise<number> {
  const sql = postgres(url, { max: 1 });
  await sql.unsafe(TABLE);
  const rate = await measure(sql);
  await sql`drop table plain`;
  await sql.end();
  return rate;
}

/** Rows a second into a table with two indexes, one at a time from 32 clients. */
export const pgbenchRate = (url: string): Promise<number> =>
  withTable(url, async () => {
    const args = ['-n', '-Mprepared', '-c32', '-j2', `-T${RUN_MS / 1000}`, '-f-', url];
    const report = execFileSync(join(findBinaries('pgbench') ?? '', 'pgbench'), args, {
      input: ONE_ROW,
      encoding: 'utf8',
    });
    return Number(/tps = ([\d.]+)/.exec(report)?.[1]);
  });

/** The same, 1,000 mixed events at a time from one client. */
export const unnestRate = (url: string): Promise<number> =>
  withTable(url, async (sql) => {
    let rows = 0;
    const began = performance.now();
    while (performance.now() - began < RUN_MS) {
      const events = batchOf(mixed);
      const column = (name: string): string[] => events.map((event) => String(event[name]));
      await sql`insert into plain select id, workspace_id, time, body::jsonb
        from unnest(${column('id')}::text[], ${column('workspace_id')}::text[], ${column('time')}::bigint[],
          ${events.map((event) => JSON.stringify(event))}::text[]) as item(id, workspace_id, time, body)`;
      rows += events.length;
    }
    return (rows / (performance.now() - began)) * 1000;
  });

/** The median time to rewrite one page and sync it, as a commit does, on the disk that holds the bench's databases. */
export function syncMs(): number {
  const folder = mkdtempSync(join(tmpdir(), 'rollcall-bench-'));
  const file = openSync(join(folder, 'log'), 'w');
  const waits = Array.from({ length: 500 }, (_, round) => {
    const began = performance.now();
    writeSync(file, Buffer.alloc(8192, round), 0, 8192, 0);
    fsyncSync(file);
    return performance.now() - began;
  });
  closeSync(file);
  rmSync(folder, { recursive: true });
  return median(waits);
}
