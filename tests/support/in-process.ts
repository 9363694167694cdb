import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import pino from 'pino';
import { afterAll, beforeAll } from 'vitest';
import type { Db } from '@/db/sql';
import { dbFor } from '@/db/workloads';
import { createAccess } from '@/lib/access/auth/access';
import { observe } from '@/lib/agents/liveness/observe';
import { readRecovery, recoveryQuery } from '@/lib/analysis/recovery/read-recovery';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { createWriteQueue } from '@/lib/ingest/queue/write-queue';
import { withDownloads } from '@/lib/server/downloads';
import { createHttpServer, type Handler } from '@/lib/server/http';
import { startBackground } from '@/lib/server/jobs/background';
import { createReads } from '@/lib/web/reads';
import { type Runtime, shareRuntime } from '@/lib/web/runtime';
import { testSettings } from '@/tests/support/settings';
import { DOWNLOADS } from '../../scripts/build.mjs';
import { databaseForBlock } from './databases';
import { ADMIN_KEY, INGEST_KEY } from './server';

const APP = join(import.meta.dirname, '../../app');

/** Stands in for Next.js, for the routes that have no parameter in their path. */
function serveRoutes(runtime: Runtime): Handler {
  return async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, `http://${headers.host}`);
    const file = join(APP, url.pathname, 'route.ts');
    if (!existsSync(file)) return void response.writeHead(404).end();
    const handler = (await import(file))[method];
    if (!handler) return void response.writeHead(405).end();
    const init = { method, headers: headers as HeadersInit, body: method === 'GET' ? null : await buffer(request) };
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    shareRuntime(runtime);
    const asked = new Request(url, { ...init, signal: gone.signal });
    const reply: Response = await handler(asked, { params: Promise.resolve({}) });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
  };
}

/** The real HTTP server, ingest and API in this process, with no pages. It needs no build, and starts at once. */
export async function startInProcess(
  db: Db,
  { jobs = false, port: wanted = 0, now = Date.now, replica = undefined } = {},
) {
  const errors: string[] = [];
  const log = pino({ level: 'error' }, { write: (line) => errors.push(line) });
  const settings = testSettings({ ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY });
  const base = { db, settings, log, now };
  const parts = {
    access: createAccess(base),
    writeQueue: createWriteQueue({ ...base, db: dbFor(db, 'ingest') }),
    reads: createReads(base, replica),
    stalledJobs: () => [],
  };
  const runtime = { ...base, ...parts } as Runtime;
  const toRun = jobs ? (await import('@/lib/server/jobs/jobs')).JOBS : [];
  if (jobs) await observe(db, now());
  const background = startBackground(toRun, runtime);
  const http = createHttpServer(runtime, withDownloads(DOWNLOADS, serveRoutes(runtime)));
  await once(http.server.listen({ port: wanted, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const { port } = http.server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;
  return {
    ...{ url, port, runtime, key: INGEST_KEY },
    /** What the server logged as an error. */
    errors,
    post: (path: string, body: BodyInit, headers: Record<string, string> = {}) =>
      fetch(url + path, { method: 'POST', body, headers: { authorization: `Bearer ${INGEST_KEY}`, ...headers } }),
    events: async (query = {}) => (await listEvents(db, 'production', eventsQuery.parse(query), Date.now() + 1)).events,
    recovery: (query = {}) => readRecovery(db, 'production', recoveryQuery.parse(query), Date.now() + 1),
    async stop() {
      await Promise.all([http.close(), background.stop()]);
      await runtime.writeQueue.close();
    },
  };
}

export type InProcessServer = Awaited<ReturnType<typeof startInProcess>>;

/** One such server, on a fresh database, for the tests of the current block. It is filled in `beforeAll`. */
export function serverForBlock(options?: { jobs: boolean }): InProcessServer {
  const context = databaseForBlock();
  const server = {} as InProcessServer;
  beforeAll(async () => void Object.assign(server, await startInProcess(context.db, options)));
  afterAll(() => server.stop?.());
  return server;
}
