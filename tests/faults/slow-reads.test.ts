import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '@/db/open';
import { createPartitions } from '@/db/partitions';
import { dbFor, type Workload } from '@/db/workloads';
import { DAY, floorTo, iso } from '@/lib/core/time';
import { heartbeat, read } from '../server/client';
import { HANDLERS } from '../support/api';
import { databaseForBlock, freshPlace } from '../support/databases';
import { startInProcess } from '../support/in-process';
import { serve } from '../support/receivers/http';
import { ADMIN_KEY } from '../support/server';
import { create, createKey, PATIENTLY, post } from './requests';

const headers = { authorization: `Bearer ${ADMIN_KEY}` };

it.skipIf(!inject('postgresUrl'))('searches that hang hold up nothing else, and end with their callers', async () => {
  const place = await freshPlace('PostgreSQL');
  const { db, close } = await openDatabase(place);
  const day = floorTo(Date.now() - 3 * DAY, DAY);
  await createPartitions(db, 'signals', [day]);
  const server = await startInProcess(db, { jobs: true });
  server.runtime.settings.allowPrivateWebhooks = true;
  const receiver = await serve(() => ({ status: 200 }));
  const admin = postgres(place.databaseUrl, { max: 1 });
  onTestFinished(async () => {
    await Promise.all([admin.end(), receiver.close(), server.stop()]);
    await close();
  });
  await create(server.url, 'channels', { kind: 'webhook', url: receiver.origin, group_wait_s: 0 });
  const key = await createKey(server.url, 'fleet');
  await post(server.url, heartbeat('steady'), key);

  const partition = `signals_${iso(day).slice(0, 10).replaceAll('-', '_')}`;
  await admin.unsafe(`begin; lock table ${partition}`);
  const blocked = async () =>
    (await admin`select from pg_locks where relation = ${partition}::text::regclass and not granted`).length;
  const { heavy } = server.runtime.reads.queues;
  // Only the lock may end them, however slow this machine is.
  heavy.limits.longestWaitMs = PATIENTLY.timeout;
  const leaving = new AbortController();
  const search = (signal?: AbortSignal) =>
    fetch(`${server.url}/api/v1/events?event=heartbeat&from=${iso(day)}&to=${iso(day + DAY)}`, { headers, signal });
  const searches = Promise.allSettled(Array.from({ length: 103 }, () => search(AbortSignal.any([leaving.signal]))));
  await vi.waitFor(async () => expect([await blocked(), heavy.waiting]).toEqual([3, 100]), PATIENTLY);

  const refused = await search();
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '3']);
  expect((await refused.json()).detail).toContain('busy with other searches');

  const crash = heartbeat('crashed', { stopping: true, exit_code: 1 });
  expect(await post(server.url, [heartbeat('steady'), crash], key)).toMatchObject({ status: 200 });
  await vi.waitFor(() => expect(receiver.requests).toHaveLength(1), PATIENTLY);
  expect((await read(server, 'agents')).counts).toMatchObject({ online: 1, failed: 1 });
  await read(server, 'offline');
  const [{ id }] = (await read(server, 'incidents')).incidents;
  const acknowledged = await HANDLERS.get('POST /api/v1/incidents/[id]/acknowledge')(
    new Request(`${server.url}/api/v1/incidents/${id}/acknowledge`, { method: 'POST', headers }),
    { params: Promise.resolve({ id: String(id) }) },
  );
  expect(acknowledged.status).toBe(200);
  expect(await blocked()).toBe(3);

  leaving.abort();
  await searches;
  await vi.waitFor(async () => expect([await blocked(), heavy.waiting]).toEqual([0, 0]), PATIENTLY);
  await admin.unsafe('rollback');
  expect((await search()).status).toBe(200);
  expect(server.errors).toEqual([]);
});

describe('the embedded database’s one connection', () => {
  const context = databaseForBlock('PGlite');

  /** The order in which these get their turn, when all come while a transaction is open. */
  async function orderOf(workloads: Workload[], signal?: AbortSignal): Promise<Workload[]> {
    const order: Workload[] = [];
    let waiting: Promise<unknown>;
    await context.db.transaction(async () => {
      const ask = (workload) =>
        dbFor(context.db, workload, workload === 'heavy' ? signal : undefined).transaction(async () =>
          order.push(workload),
        );
      waiting = Promise.allSettled(workloads.map(ask));
    });
    await waiting;
    return order;
  }

  it('goes to ingest and paging first, and to searches last', async () => {
    expect(await orderOf(['heavy', 'live', 'paging', 'ingest'])).toEqual(['paging', 'ingest', 'live', 'heavy']);
  });

  it('is not kept from a search for good', async () => {
    expect((await orderOf(['heavy', ...Array(20).fill('ingest')])).indexOf('heavy')).toBe(8);
  });

  it('runs nothing more for a caller who has gone', async () => {
    expect(await orderOf(['heavy', 'live'], AbortSignal.abort())).toEqual(['live']);
    const leaving = new AbortController();
    const halfway = dbFor(context.db, 'heavy', leaving.signal).transaction(async (tx) => {
      leaving.abort();
      await tx.execute(sql`select 1`);
    });
    await expect(halfway).rejects.toMatchObject({ cause: { name: 'AbortError' } });
  });
});
