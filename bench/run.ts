import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { DAY, SECOND } from '@/lib/time';
import { createDatabase, startPostgres } from '../tests/support/postgres';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../tests/support/server';
import { AGENTS, batchOf, heartbeat, mixed } from './fleet';
import { during } from './load';
import { failAll, fill, heartbeatBytes, p95Of, send, sendBatches } from './measures';
import { measureYardsticks } from './yardsticks';

const RUN_MS = 8 * SECOND;
const FLEET_READS = ['agents?limit=50&history=true', 'offline', 'facets'];
const LONG_READS = ['recovery', 'failures', 'workspaces'];

const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const times = (value: number, yardstick: number): string => `${(value / yardstick).toFixed(2)} ×`;
const row = (work: string, result: string): void => console.log(`| ${work} | ${result} |`);

async function withServer(databaseUrl: string, use: (server: Rollcall) => Promise<void>): Promise<void> {
  const server = await startRollcall({
    env: { DATABASE_URL: databaseUrl, ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY },
  });
  try {
    await sendBatches(server, AGENTS, () => heartbeat());
    await send(server, 64, during(RUN_MS / 2, heartbeat));
    await use(server);
  } finally {
    await server.stop();
  }
}

async function beats(server: Rollcall, connections: number, work: string, yardstick: number): Promise<void> {
  const { perSecond, p99 } = await send(server, connections, during(RUN_MS, heartbeat));
  row(
    `${work}, ${connections} connections`,
    `${whole(perSecond)} a second; ${times(perSecond, yardstick)} pgbench; p99 ${whole(p99)} ms`,
  );
}

const batchRate = async (server: Rollcall): Promise<number> =>
  (
    await send(
      server,
      3,
      during(RUN_MS, () => batchOf(mixed)),
    )
  ).perSecond;

async function longReads(server: Rollcall): Promise<number[]> {
  const waits: number[] = [];
  for (const path of LONG_READS) waits.push(await p95Of(server, `${path}?from=${Date.now() - 90 * DAY}`));
  return waits;
}

async function measure(postgresUrl: string, events: number): Promise<void> {
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, ${whole(AGENTS)} agents\n\n| Work | Result |\n|---|---|`,
  );
  const { oneRow, unnest } = await measureYardsticks(await createDatabase(postgresUrl), RUN_MS);
  row('yardstick: pgbench, one-row INSERT', `${whole(oneRow)} a second`);
  row('yardstick: INSERT … unnest', `${whole(unnest)} a second`);

  const databaseUrl = await createDatabase(postgresUrl);
  await withServer(databaseUrl, async (server) => {
    for (const connections of [64, 512]) await beats(server, connections, 'one heartbeat a request', oneRow);
    const before = await heartbeatBytes(databaseUrl);
    await sendBatches(server, 5 * AGENTS, () => heartbeat());
    row('disk for a heartbeat', `${whole(((await heartbeatBytes(databaseUrl)) - before) / (5 * AGENTS))} bytes`);
    const empty = await batchRate(server);
    row('batches of 1,000 mixed events', `${whole(empty)} a second; ${times(empty, unnest)} unnest`);
    for (const path of FLEET_READS) row(`GET ${path}`, `p95 ${whole(await p95Of(server, path))} ms`);

    await fill(server, events / 10);
    const few = await longReads(server);
    await fill(server, events * 0.9);
    for (const [index, wait] of (await longReads(server)).entries()) {
      row(
        `GET ${LONG_READS[index]}, 90 days, ${whole(events)} events`,
        `p95 ${whole(wait)} ms; ${times(wait, few[index] ?? 0)} that with a tenth`,
      );
    }
    const full = await batchRate(server);
    row(`batches after ${whole(events)} events`, `${whole(full)} a second; ${times(full, empty)} the rate before`);
    row(
      'all agents fall silent',
      `listed, in one incident, ${(await failAll(server)).toFixed(1)} s after the last deadline`,
    );
    const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', String(server.child.pid)], { encoding: 'utf8' });
    row('server memory at the end', `${whole(Number(kilobytes) / 1024)} MB`);
  });
  await withServer('', (server) => beats(server, 64, 'embedded database, one heartbeat a request', oneRow));
}

const { values } = parseArgs({ options: { events: { type: 'string', default: '10000000' } } });
const events = Number(values.events);
if (!(events > 0 && events % 10_000 === 0)) throw new Error('--events must be a multiple of 10000.');
const database = await startPostgres({ durable: true });
if (!database) throw new Error('The bench needs PostgreSQL 15 or later, with pgbench.');
await measure(database.url, events).finally(() => database.stop());
