import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import type { IncidentList } from '@/lib/incidents/replies';
import type { AgentList } from '@/lib/liveness/replies';
import { DAY, SECOND } from '@/lib/time';
import { ADMIN_KEY, INGEST_KEY, type Rollcall } from '../tests/support/server';
import { AGENTS, batchOf, heartbeat, mixed } from './fleet';
import { type Load, percentile, post } from './load';

const READS = 20;
const SHORT_INTERVAL = 5 * SECOND;

export const send = ({ port }: Rollcall, connections: number, next: Load['next']): ReturnType<typeof post> =>
  post({ port, key: INGEST_KEY, connections, next });

export async function sendBatches(
  server: Rollcall,
  events: number,
  make: Parameters<typeof batchOf>[0],
): Promise<void> {
  let left = events / 1000;
  await send(server, 3, () => (left-- > 0 ? batchOf(make) : undefined));
}

/** Adds mixed events whose Worker events are spread evenly over 90 days. */
export function fill(server: Rollcall, events: number): Promise<void> {
  const start = Date.now() - 89 * DAY;
  let made = 0;
  return sendBatches(server, events, (index) => mixed(index, Math.round(start + (made++ / events) * 89 * DAY)));
}

async function read<Reply>({ url }: Rollcall, path: string): Promise<Reply> {
  const response = await fetch(`${url}/api/v1/${path}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  if (!response.ok) throw new Error(`GET ${path} answered ${response.status}.`);
  return (await response.json()) as Reply;
}

/** In ms, after one read to warm up. */
export async function p95Of(server: Rollcall, path: string): Promise<number> {
  const waits: number[] = [];
  await read(server, path);
  while (waits.length < READS) {
    const began = performance.now();
    await read(server, path);
    waits.push(performance.now() - began);
  }
  return percentile(waits, 0.95);
}

/** The bytes of all that heartbeats add to, indexes included. */
export async function heartbeatBytes(url: string): Promise<number> {
  const sql = postgres(url, { max: 1 });
  const [row] = await sql`select sum(pg_total_relation_size(oid)) as bytes from pg_class
    where relkind = 'r' and (relname like 'signals%' or relname in ('profiles', 'checkpoints', 'identities'))`;
  await sql.end();
  return Number(row?.bytes);
}

/** Every agent falls silent. Returns the seconds from the last deadline until all are listed and in one incident. */
export async function failAll(server: Rollcall): Promise<number> {
  let lastBeat = 0;
  await sendBatches(server, AGENTS, () => {
    lastBeat = Date.now();
    return heartbeat(lastBeat, SHORT_INTERVAL);
  });
  const deadline = lastBeat + 3 * SHORT_INTERVAL;
  await sleep(deadline - Date.now());
  while (Date.now() < deadline + 60 * SECOND) {
    const { counts } = await read<AgentList>(server, 'agents?limit=1');
    const { incidents } = await read<IncidentList>(server, 'incidents?status=open&kind=agents');
    if (counts.silent === AGENTS && incidents[0]?.size === AGENTS) return (Date.now() - deadline) / SECOND;
    await sleep(250);
  }
  throw new Error(`After a minute the agents were not all in one incident:\n${server.output()}`);
}
