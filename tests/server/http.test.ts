import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { freshEnv, heartbeat, send, startForTest, storedAgents } from './client';

describe('a running server', () => {
  let server: Rollcall;
  beforeAll(async () => {
    server = await startRollcall({ env: await freshEnv('PGlite') });
  });
  afterAll(() => server.stop());

  it('prints a set-up link, whose page cannot be framed', async () => {
    const response = await fetch(server.setupLink ?? '');
    expect(response.status).toBe(200);
    expect(response.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  });

  it.each([
    [401, 'wrong-key'],
    [413, INGEST_KEY],
  ])('gets its %i to a client that sends everything before it reads', async (status, key) => {
    const body = Buffer.alloc(32 * 2 ** 20, ' ');
    const socket = connect(server.port, '127.0.0.1');
    const head = [
      'POST /api/v1/events HTTP/1.1',
      'Host: rollcall',
      'Connection: close',
      `Authorization: Bearer ${key}`,
    ];
    socket.write(`${[...head, `Content-Length: ${body.length}`].join('\r\n')}\r\n\r\n`);
    await new Promise((resolve) => socket.write(body, resolve));
    expect(await text(socket)).toContain(`"status":${status}`);
  });

  it('goes on quietly after a client hangs up in mid-body', async () => {
    const socket = connect(server.port, '127.0.0.1');
    const head = `Host: rollcall\r\nAuthorization: Bearer ${INGEST_KEY}\r\nContent-Length: 99\r\nExpect: 100-continue`;
    socket.write(`POST /api/v1/events HTTP/1.1\r\n${head}\r\n\r\n{"event":`);
    await once(socket, 'data');
    socket.destroy();
    expect((await send(server, heartbeat('next'))).status).toBe(200);
    expect(server.output()).not.toMatch(/error/i);
  });
});

it.skipIf(!inject('postgresUrl'))('answers 503 while PostgreSQL is away, and recovers by itself', async () => {
  const env = await freshEnv('PostgreSQL');
  const url = new URL(env.DATABASE_URL ?? '');
  const realPort = Number(url.port);
  const sockets: Socket[] = [];
  const proxy = createServer((near) => {
    const far = connect(realPort, '127.0.0.1');
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
    sockets.push(near, far);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  url.port = String((proxy.address() as AddressInfo).port);
  const server = await startForTest({ env: { ...env, DATABASE_URL: url.href } });
  const health = async () => (await fetch(`${server.url}/api/health`)).status;
  expect(await health()).toBe(200);

  proxy.close();
  for (const socket of sockets) socket.destroy();
  const [refused, status] = await Promise.all([send(server, heartbeat('refused')), health()]);
  expect([refused.status, refused.headers.has('retry-after'), status]).toEqual([503, true, 503]);

  proxy.listen(Number(url.port), '127.0.0.1');
  await vi.waitFor(async () => expect(await health()).toBe(200), { timeout: 30_000 });
  expect((await send(server, heartbeat('taken'))).status).toBe(200);
  expect(await storedAgents(server)).toEqual(['taken']);
});
