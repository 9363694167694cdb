import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getTableColumns, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { openUnmigrated, type Place } from '@/db/open';
import { events, signals } from '@/db/schema/events';
import type { IncidentList } from '@/lib/alerting/incidents/replies';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import type { Fields } from '@/lib/core/text/clean';
import { DAY, MINUTE, SECOND } from '@/lib/core/time';
import type { EventList } from '@/lib/events/replies';
import { createDatabase } from '../../tests/support/postgres';
import { serve } from '../../tests/support/receivers/http';
import { ADMIN_KEY, INGEST_KEY, type Rollcall } from '../../tests/support/server';
import { heartbeatOf, workerEvent } from '../fleet';
import { percentile } from '../load';
import { catchUp, defineGroups, p95Of, read, residentMegabytes, sendBatches, withServer } from '../server';
import { store, timed, withDatabase } from '../store';
import { row, whole } from '../table';

const RATE = 200;
const ABSENT = 'events?q=nowhere-at-all';
const FILTERS = ['', 'agent_id=agent-7', 'outcome=exhausted', 'class=defect', 'release=0.0', 'service=none'];
const HEAVY = [ABSENT, 'events?release=0.0', 'search?q=agent', 'workspaces', 'recovery'];

/** Ten events for each agent: 8 heartbeats, and 2 from Workers. Most are copies, since only their number matters. */
async function fill(place: Place, agents: number): Promise<void> {
  await withDatabase(place, async (db) => {
    await store(db, agents, heartbeatOf);
    await store(db, agents / 10, () => workerEvent());
  });
  const { db, close } = await openUnmigrated(place);
  const copy = (table: PgTable, times: number): Promise<unknown> => {
    const others = Object.values(getTableColumns(table)).filter(({ name }) => name !== 'time' && name !== 'digest');
    const columns = sql.raw(others.map(({ name }) => name).join());
    return db.execute(sql`insert into ${table} (time, digest, ${columns})
      select greatest(time - n * 30000, time - time % ${DAY}), digest + n, ${columns}
      from ${table}, generate_series(1, ${times}::int) n order by 1`);
  };
  await copy(signals, 7);
  await copy(events, 19);
  await db.execute(sql`vacuum analyze`).finally(close);
}

/** The status, once the whole reply has come. */
async function call({ url }: Rollcall, path: string, body?: Fields): Promise<number> {
  const authorization = `Bearer ${body && path === 'events' ? INGEST_KEY : ADMIN_KEY}`;
  const response = await fetch(`${url}/api/v1/${path}`, {
    headers: { authorization, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  await response.arrayBuffer();
  return response.status;
}

/** Heartbeats go out on the clock, however long earlier ones take, and a refusal is counted rather than fatal. */
async function besideHeartbeats(server: Rollcall, agents: number, work: () => Promise<string>): Promise<string[]> {
  const waits: Promise<number>[] = [];
  let refused = 0;
  const beat = async (): Promise<void> => {
    if ((await call(server, 'events', heartbeatOf(waits.length % agents))) >= 300) refused++;
  };
  const timer = setInterval(() => waits.push(timed(beat)), SECOND / RATE);
  const result = await work().finally(() => clearInterval(timer));
  const times = await Promise.all(waits);
  return [
    result,
    `${refused} of ${whole(times.length)} heartbeats refused`,
    `their p99 ${whole(percentile(times, 0.99))} ms, worst ${whole(percentile(times, 1))} ms`,
  ];
}

async function searchAll(server: Rollcall, path: string): Promise<string> {
  let requests = 0;
  const ms = await timed(async () => {
    for (let cursor = ''; requests === 0 || cursor; requests++) {
      const { searched_to, next_cursor } = await read<EventList>(server, path + cursor);
      cursor = searched_to ? `&cursor=${next_cursor}` : '';
    }
  });
  return `${whole(ms)} ms${requests > 1 ? `, in ${requests} requests` : ''}`;
}

const countRefused = (statuses: readonly number[]): string =>
  `${statuses.filter((status) => status !== 200).length} of ${statuses.length} reads refused`;

async function until(isDone: () => Promise<boolean> | boolean, what: string): Promise<void> {
  for (const end = Date.now() + 2 * MINUTE; !(await isDone()); await sleep(100)) {
    if (Date.now() > end) throw new Error(`After two minutes, still no ${what}.`);
  }
}

/** One more agent falls silent while 20 callers read without a pause. */
async function pageUnderReads(server: Rollcall, agents: number): Promise<string> {
  const receiver = await serve(() => ({ status: 200 }));
  await call(server, 'channels', { kind: 'webhook', url: receiver.origin, group_wait_s: 0 });
  const statuses: number[] = [];
  let isOver = false;
  const readers = Array.from({ length: 20 }, async (_, n) => {
    while (!isOver) statuses.push(await call(server, HEAVY[n % HEAVY.length] ?? ABSENT));
  });
  const interval_ms = 5 * SECOND;
  const deadline = Date.now() + 3 * interval_ms;
  await call(server, 'events', { ...heartbeatOf(agents), interval_ms });
  try {
    await until(() => receiver.requests.some(({ body }) => body.includes('"kind":"agents"')), 'page');
    return `paged ${((Date.now() - deadline) / SECOND).toFixed(1)} s after the deadline; ${countRefused(statuses)}`;
  } finally {
    isOver = true;
    await Promise.all(readers);
    receiver.close();
  }
}

async function benchExports(server: Rollcall): Promise<void> {
  const before = residentMegabytes(server);
  let peak = before;
  const timer = setInterval(() => (peak = Math.max(peak, residentMegabytes(server))), 250);
  const statuses: number[] = [];
  const download = async (): Promise<number> => statuses.push(await call(server, 'agents/export?tz=Europe/Berlin'));
  const ms = await timed(() => Promise.all([1, 2, 3].map(download))).finally(() => clearInterval(timer));
  row("the fleet's CSV, 3 at once", `${whole(ms)} ms`, countRefused(statuses), `${whole(peak - before)} MB more`);
}

async function benchIncident(server: Rollcall, agents: number): Promise<void> {
  const path = 'incidents?status=open';
  let next = 0;
  await sendBatches(server, agents, () => ({ ...heartbeatOf(next++), stopping: true, exit_code: 1 }));
  const holdsAll = async (): Promise<boolean> =>
    (await read<IncidentList>(server, path)).incidents.some(({ size }) => size >= agents);
  await until(holdsAll, 'incident of all agents');
  row(
    `GET ${path}, with one of ${whole(agents)} agents`,
    `p95 ${whole(await p95Of(server, path))} ms`,
    `10 at once ${whole(await timed(() => Promise.all(Array.from({ length: 10 }, () => read(server, path)))))} ms`,
  );
}

async function benchLargeFleet(databaseUrl: string, agents: number): Promise<void> {
  await fill({ databaseUrl, dataDir: '' }, agents);
  const env = { ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' };
  const measure = async (server: Rollcall): Promise<void> => {
    // A pool's members would be away, and each owner would have an incident.
    await defineGroups(server, [{ owner: 'on-call' }]);
    await catchUp(server);
    await read(server, ABSENT);
    row(`GET ${ABSENT}, ${whole(agents)} agents, ${whole(10 * agents)} events`, await searchAll(server, ABSENT));
    for (const filter of FILTERS) row(`GET events?${filter}`, await searchAll(server, `events?${filter}`));
    for (const path of ['facets', 'search?q=agent-7']) row(`GET ${path}`, `p95 ${whole(await p95Of(server, path))} ms`);
    const searchAtOnce = async (): Promise<string> =>
      countRefused(await Promise.all(Array.from({ length: 10 }, () => call(server, ABSENT))));
    row('10 searches at once', ...(await besideHeartbeats(server, agents, searchAtOnce)));
    row('20 heavy reads in a loop', ...(await besideHeartbeats(server, agents, () => pageUnderReads(server, agents))));
    await benchExports(server);
    await benchIncident(server, agents);
  };
  await withServer(databaseUrl, measure, { env, groups: false });
}

async function benchEmbeddedSearch(agents: number): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'rollcall-bench-'));
  const measure = async (server: Rollcall): Promise<void> => {
    await catchUp(server);
    await read(server, 'events');
    row('embedded: one search', ...(await besideHeartbeats(server, agents, () => searchAll(server, ABSENT))));
  };
  try {
    await fill({ dataDir }, agents);
    await withServer('', measure, { env: { ROLLCALL_DATA_DIR: dataDir }, groups: false });
  } finally {
    rmSync(dataDir, { recursive: true, force: true });
  }
}

async function benchWorkspaces(databaseUrl: string, count: number): Promise<void> {
  const failure = { event: 'workspace_operation', operation: 'edit', outcome: 'error', error_type: 'TypeError' };
  await withDatabase({ databaseUrl, dataDir: '' }, async (db) => {
    await store(db, count, (n) => ({ ...failure, workspace_id: `ws-${n}`, error_message: 'x is not a function' }));
    await db.execute(sql`analyze`);
    const run = (): Promise<number> => timed(() => trackAlerts(db, Date.now()));
    const work = `the alert job, with a failed operation in each of ${whole(count)} workspaces`;
    row(work, `first run ${whole(await run())} ms`, `next ${whole(await run())} ms`);
  });
  const measure = async (server: Rollcall): Promise<void> =>
    row('GET workspaces, with as many', `p95 ${whole(await p95Of(server, 'workspaces?limit=50'))} ms`);
  await withServer(databaseUrl, measure, { groups: false });
}

/** Reads that are slow when there is much to read, and what they cost the rest. */
export async function benchReads(postgresUrl: string, { agents }: { agents: number }): Promise<void> {
  await benchLargeFleet(await createDatabase(postgresUrl), agents);
  await benchWorkspaces(await createDatabase(postgresUrl), agents / 2);
  await benchEmbeddedSearch(agents);
}
