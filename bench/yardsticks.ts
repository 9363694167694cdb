import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import postgres from 'postgres';
import { findBinaries } from '../tests/support/postgres';
import { batchOf, mixed } from './fleet';

const TABLE = `drop table if exists plain;
  create table plain (id text primary key, workspace_id text, time bigint, body jsonb);
  create index on plain (workspace_id, time)`;

const ONE_ROW = `\\set workspace random(1, 200)
insert into plain values (gen_random_uuid(), 'ws-' || :workspace, extract(epoch from now()) * 1000, '{"ok": true}');
`;

/** Rows a second into a table with two indexes: one at a time from 32 clients, and 1,000 at a time from one. */
export async function measureYardsticks(url: string, ms: number): Promise<{ oneRow: number; unnest: number }> {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  await sql.unsafe(TABLE);
  const args = ['-n', '-c32', '-j2', `-T${ms / 1000}`, '-f-', url];
  const report = execFileSync(join(findBinaries('pgbench') ?? '', 'pgbench'), args, {
    input: ONE_ROW,
    encoding: 'utf8',
  });

  await sql.unsafe(TABLE);
  let rows = 0;
  const began = performance.now();
  while (performance.now() - began < ms) {
    const events = batchOf(mixed);
    const column = (name: string): string[] => events.map((event) => String(event[name]));
    await sql`insert into plain select id, workspace_id, time, body::jsonb
      from unnest(${column('id')}::text[], ${column('workspace_id')}::text[], ${column('time')}::bigint[],
        ${events.map((event) => JSON.stringify(event))}::text[]) as item(id, workspace_id, time, body)`;
    rows += events.length;
  }
  const unnest = (rows / (performance.now() - began)) * 1000;
  await sql.end();
  return { oneRow: Number(/tps = ([\d.]+)/.exec(report)?.[1]), unnest };
}
