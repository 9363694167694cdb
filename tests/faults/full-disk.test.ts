import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '@/db/open';
import { iso, MINUTE, SECOND } from '@/lib/core/time';
import { heartbeat, read, startForTest } from '../server/client';
import { copyEmbeddedTemplate } from '../support/embedded-template';
import { startPostgres } from '../support/postgres';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, spawnRollcall, startRollcall } from '../support/server';
import { audit } from './audit';
import { createClock } from './clock';
import { asksToRetry, health, PATIENTLY, post } from './requests';
import { canMount, mountSmallDisk, type SmallDisk } from './small-disk';
import { startTraffic } from './traffic';

const KEYS = { ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY };
const CAUSE = 'out of disk space';
const FULL = { status: 503, body: expect.stringContaining(CAUSE) };

async function get({ url }: Rollcall, path: string, headers = {}) {
  const response = await fetch(url + path, { headers });
  return { status: response.status, body: await response.text() };
}

/** Fills the disk after the first request, and sends until the database's own files are full too. Returns what was acknowledged. */
async function fillWhileSending(disk: SmallDisk, server: Rollcall, workspace_id: string, beside = []) {
  const acknowledged = [];
  const time = iso(Date.now() - 5 * MINUTE);
  for (;;) {
    const event = { event: 'workspace_operation', workspace_id, operation: 'save', outcome: 'success' };
    const events = Array.from({ length: 100 }, () => ({ ...event, id: randomUUID(), time }));
    const answer = await post(server.url, [...events, ...beside.map((make) => make())]);
    if (answer.status !== 200) {
      expect([answer, asksToRetry(answer)]).toMatchObject([FULL, true]);
      return acknowledged;
    }
    if (acknowledged.length === 0) disk.fill();
    acknowledged.push(...events);
  }
}

/** In hundredths of a second, of all its threads. */
function cpuUsed({ child }: Rollcall): number {
  const [user, system] = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return Number(user) + Number(system);
}

describe.skipIf(!canMount)('the embedded database on a small disk', () => {
  const clock = createClock();
  let disk: SmallDisk;
  let env: Record<string, string>;
  let server: Rollcall;
  beforeAll(async () => {
    disk = mountSmallDisk(200);
    env = { ...KEYS, ...clock.env, ROLLCALL_DATA_DIR: join(disk.path, 'data') };
    await copyEmbeddedTemplate(env.ROLLCALL_DATA_DIR);
    disk.fill(20);
    // Its log is on the same disk.
    server = await startRollcall({ env, through: ['sh', '-c', 'exec "$@" 2>>"$0"', join(disk.path, 'log')] });
  });
  afterAll(async () => {
    await server?.stop('SIGKILL');
    disk?.unmount();
  });
  const log = () => readFileSync(join(disk.path, 'log'), 'utf8');
  const metrics = async () => (await get(server, '/metrics', { authorization: `Bearer ${ADMIN_KEY}` })).body;

  it('warns while there is still room, and stops when there is plenty', async () => {
    await vi.waitFor(() => expect(log()).toContain('almost full'), PATIENTLY);
    expect((await read(server, 'disk')).disk).toMatchObject({ low: true, size_bytes: 200 * 2 ** 20 });
    expect(Number(/^rollcall_disk_free_bytes (\d+)/m.exec(await metrics())[1])).toBeLessThan(21 * 2 ** 20);
    disk.free();
    expect((await read(server, 'disk')).disk.low).toBe(false);
  });

  it('gives the cause while the disk is full, rests, and resumes with nothing lost and nobody blamed', async () => {
    const token = new URL(server.setupLink).searchParams.get('token');
    const signedUp = await fetch(`${server.url}/api/auth/setup`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ token, email: 'admin@example.com', password: 'a long enough password' }),
    });
    const cookie = signedUp.headers.getSetCookie().map((line) => line.split(';')[0]);
    const traffic = startTraffic([server.url], { now: clock.now });
    await traffic.midWrite();
    const acknowledged = await fillWhileSending(disk, server, 'bulk');
    for (const path of ['/api/health', '/sign-in', '/', '/api/v1/agents']) {
      expect(await get(server, path, { cookie: cookie.join('; ') }), path).toMatchObject(FULL);
    }
    expect(await metrics()).toMatch(/^rollcall_database_up 0$.*^rollcall_disk_free_bytes /ms);
    const before = cpuUsed(server);
    await sleep(2000);
    // Under half a core. A busy machine only lowers it.
    expect(cpuUsed(server) - before).toBeLessThan(100);

    clock.skip(10 * SECOND);
    disk.free();
    await vi.waitFor(async () => expect(await health(server.url)).toBe(200), PATIENTLY);
    await traffic.expectNoHarm(server);
    await audit(server, 'bulk', acknowledged);
    expect(log()).toContain('no space left on device');
  });

  it('obeys SIGTERM on a full disk, and says why it cannot start on one', async () => {
    await fillWhileSending(disk, server, 'more');
    expect(await server.stop()).toBe(0);

    // One that was closed cleanly. One that crashed may find room enough in its own files.
    disk.free();
    const closed = join(disk.path, 'closed');
    await copyEmbeddedTemplate(closed);
    disk.fill();
    const again = await spawnRollcall({ env: { ...env, ROLLCALL_DATA_DIR: closed } });
    expect(await again.exited).toBe(1);
    expect(again.output()).toMatch(/^Cannot use the data.* its disk is full\./m);
  });

  it('leaves nothing behind when the disk fills during the first start', async () => {
    disk.free();
    disk.fill(5);
    const dataDir = join(disk.path, 'first');
    await expect(openDatabase({ dataDir })).rejects.toThrow('its disk is full');
    expect(readdirSync(dataDir)).toEqual([]);
  });
});

it.skipIf(!canMount || !inject('postgresUrl'))(
  'a full PostgreSQL is named as the cause, and is not observing even while nobody sends',
  async () => {
    const disk = mountSmallDisk(200);
    onTestFinished(disk.unmount);
    const postgres = await startPostgres({ within: disk.path });
    onTestFinished(postgres.stop);
    const server = await startForTest({ env: { ...KEYS, DATABASE_URL: postgres.url } });
    expect(await read(server, 'disk')).toEqual({ disk: null });

    // It reports until the disk is full, however long that takes.
    const patient = () => heartbeat('patient', { interval_ms: 1000 });
    const acknowledged = await fillWhileSending(disk, server, 'bulk', [patient]);
    // Long enough for the agent to be overdue, and for the failed commit to be forgotten.
    await sleep(4500);
    expect(await get(server, '/api/health')).toMatchObject(FULL);
    expect(await read(server, 'agents')).toMatchObject({ observing: false, counts: { online: 0, silent: 0 } });

    disk.free();
    await vi.waitFor(async () => expect(await health(server.url)).toBe(200), PATIENTLY);
    expect((await post(server.url, heartbeat('patient'))).status).toBe(200);
    await audit(server, 'bulk', acknowledged);
  },
);
