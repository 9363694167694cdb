import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Availability } from '@/lib/analysis/availability/replies';
import type { Fields } from '@/lib/core/text/clean';
import { SECOND } from '@/lib/core/time';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../tests/support/server';
import { AGENTS, batchOf, heartbeat, mixed, WORKSPACES } from './fleet';
import { during, type Load, percentile, post, type Result } from './load';

export const RUN_MS = 8 * SECOND;
const READS = 40;
const ALL_NEW = /"accepted":(\d+),"duplicates":0,"ignored":0,"rejected":\[\]/;

export type Address = Pick<Rollcall, 'port'>;

/** An empty `databaseUrl` is the embedded database. */
export async function withServer<Value>(
  databaseUrl: string,
  use: (server: Rollcall) => Promise<Value>,
  { env = {}, groups = true }: { env?: Record<string, string>; groups?: boolean } = {},
): Promise<Value> {
  const keys = { ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY };
  const server = await startRollcall({ env: { DATABASE_URL: databaseUrl, ...keys, ...env } });
  try {
    if (groups) await defineGroups(server);
    return await use(server);
  } finally {
    await server.stop();
  }
}

const KINDS = [{}, { min_online: 1, grace_s: 86_400 }, { stall_after_s: 900 }, { schedule: { cron: '0 0 1 1 *' } }];

/** A group for each workspace. */
export async function defineGroups({ port }: Address, kinds: object[] = KINDS): Promise<void> {
  const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' };
  for (let n = 0; n < WORKSPACES; n++) {
    const match = { workspace_id: `ws-${n}`, agent_id: 'agent-*' };
    const body = JSON.stringify({ match, owner: `team-${n % 10}`, ...kinds[n % kinds.length] });
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/groups/group-${n}`, { method: 'PUT', headers, body });
    if (!response.ok) throw new Error(`A group could not be saved: ${await response.text()}`);
  }
}

export function send({ port }: Address, load: Load<Fields | Fields[]>): Promise<Result> {
  const authorization = `authorization: Bearer ${INGEST_KEY}\r\n`;
  return post(
    {
      port,
      request: (events) => ['/api/v1/events', authorization, JSON.stringify(events)],
      count: (reply) => Number(ALL_NEW.exec(reply)?.[1] ?? 0),
    },
    load,
  );
}

export function sendBatches(server: Address, events: number, make: () => Fields): Promise<Result> {
  let left = events / 1000;
  return send(server, { connections: 3, next: () => (left-- > 0 ? batchOf(make) : undefined) });
}

export const singles = (server: Address, connections = 64): Promise<Result> =>
  send(server, { connections, next: during(RUN_MS, heartbeat) });

export const batches = (server: Address): Promise<Result> =>
  send(server, { connections: 3, next: during(RUN_MS, () => batchOf(mixed)) });

/** Brings every agent online, and lets the server compile its hot code. */
export async function warmUp(server: Address): Promise<void> {
  await sendBatches(server, AGENTS, heartbeat);
  await singles(server);
}

/** Does `work` during a steady load of single events. */
export async function underLoad<Value>(
  server: Address,
  { rate, make }: { rate: number; make: () => Fields },
  work: () => Promise<Value>,
): Promise<[Value, Result]> {
  let isOver = false;
  return Promise.all([
    work().finally(() => {
      isOver = true;
    }),
    send(server, { connections: 256, rate, next: () => (isOver ? undefined : make()) }),
  ]);
}

export async function read<Reply>({ port }: Address, path: string): Promise<Reply> {
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  const response = await fetch(`http://127.0.0.1:${port}/api/v1/${path}`, { headers });
  if (!response.ok) throw new Error(`GET ${path} answered ${response.status}.`);
  return (await response.json()) as Reply;
}

/** Waits until the background jobs have placed every agent in its group, and counted its history. */
export async function catchUp(server: Address): Promise<void> {
  while ((await read<Availability>(server, 'availability')).catching_up) await sleep(5 * SECOND);
}

/** In ms, after one read to warm up. */
export async function p95Of(server: Address, path: string): Promise<number> {
  const waits: number[] = [];
  await read(server, path);
  while (waits.length < READS) {
    const began = performance.now();
    await read(server, path);
    waits.push(performance.now() - began);
  }
  return percentile(waits, 0.95);
}

export const residentMegabytes = ({ child }: Rollcall): number =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], { encoding: 'utf8' })) / 1024;
