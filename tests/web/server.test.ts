import { once } from 'node:events';
import { request } from 'node:http';
import postgres from 'postgres';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { CLIENT_HEADER } from '@/lib/access/auth/client-address';
import { freshEnv, heartbeat, send } from '@/tests/server/client';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '@/tests/support/server';
import { DOCUMENT } from './document';

const SECRET = 'swordfish';
const admin = { headers: { authorization: `Bearer ${ADMIN_KEY}` } };
const ingest = { method: 'POST', headers: { authorization: `Bearer ${INGEST_KEY}` } };
let server: Rollcall;
let databaseUrl: string | undefined;
let greeting: string;

const ask = (path, init = {}) => fetch(server.url + path, { redirect: 'manual', ...init });

beforeAll(async () => {
  const env = await freshEnv();
  databaseUrl = env.DATABASE_URL;
  server = await startRollcall({ env });
  greeting = server.output();
});
afterAll(() => server.stop());

test('the built server gives the same OpenAPI document as the sources, to anyone', async () => {
  expect(await (await ask('/api/v1/openapi.json')).json()).toEqual(DOCUMENT);
});

test('a local proxy tells clients apart, and their own headers do not', async () => {
  const guess = async (n, client = '203.0.113.1') => {
    const forged = `198.51.100.${n}`;
    const headers = {
      'content-type': 'application/json',
      'x-forwarded-for': `${forged}, ${client}`,
      [CLIENT_HEADER]: forged,
    };
    const body = JSON.stringify({ email: 'guessed@example.com', password: 'wrong' });
    return (await ask('/api/auth/sign-in', { method: 'POST', headers, body })).status;
  };
  const statuses = await Promise.all(Array.from({ length: 11 }, (_, n) => guess(n)));
  expect(statuses.sort()).toEqual([...Array(10).fill(403), 429]);
  expect(await guess(0, '203.0.113.2')).toBe(403);
});

test('its metrics count what came through an endpoint', async () => {
  await send(server, heartbeat('scout'));
  // A scrape that takes over 5 s on a loaded machine leaves the fleet out.
  await vi.waitFor(async () => {
    const metrics = await (await ask('/metrics', admin)).text();
    expect(metrics).toContain('rollcall_ingest_requests_total{status="200"} 1\n');
    expect(metrics).toContain('rollcall_agents{env="production",state="online"} 1\n');
  }, 60_000);
});

test('an offer to upgrade to HTTP/2 is ignored, even once Next.js has served a request', async () => {
  await ask('/api/health');
  const headers = { ...ingest.headers, connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const [reply] = await once(request(`${server.url}/api/v1/events`, { ...ingest, headers }).end('[]'), 'response');
  expect(reply.resume().statusCode).toBe(200);
});

test.each([
  ['POST', '/', 404, '/api/v1/events'],
  ['PUT', '/connect', 404, '/api/v1/events'],
  ['POST', '/v1/logs', 404, '/api/otlp/v1/logs'],
  ['POST', '/api/v1/event/', 404, '/api/v1/events'],
  ['POST', '/api/v1/tail', 404, '/api/v1/cloudflare/tail'],
  ['POST', '/api/v1/agents', 405, '/api/v1/events'],
  ['PUT', '/api/v1/logs', 405, 'POST /api/v1/logs'],
])('%s %s gets a %i that names %s', async (method, path, status, right) => {
  const reply = await ask(path, { ...ingest, method, body: '[]' });
  expect([reply.status, (await reply.json()).detail]).toEqual([status, expect.stringContaining(right)]);
});

test.each(['/setup', '/no-such.file'])(
  'every script of %s has a new nonce, which no caller can choose',
  async (path) => {
    const nonceOf = async () => {
      const reply = await ask(path, { headers: { 'content-security-policy': "script-src 'nonce-chosen'" } });
      const [, nonce] = /'nonce-(.+?)'/.exec(reply.headers.get('content-security-policy'));
      const scripts = (await reply.text()).match(/<script[^>]*>/g);
      expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
      return nonce;
    };
    expect(new Set(['chosen', await nonceOf(), await nonceOf()]).size).toBe(3);
  },
);

test('stray slashes cost a sender nothing, and a form that is sent too early gets its page', async () => {
  expect(await (await ask('//api/v1/events/?a=/', { ...ingest, body: '[]' })).json()).toMatchObject({ accepted: 0 });
  const form = await ask('/sign-in', { method: 'POST', headers: { origin: server.url, accept: 'text/html' } });
  expect(form.status).toBeLessThan(400);
});

test.each([
  ['/setup', 200, 'text/html'],
  ['/settings', 307, undefined],
  ['/no-such.file', 404, 'text/html'],
  ['/metrics', 401, 'application/problem+json'],
  ['/metrics', 200, 'text/plain', admin],
  ['/api/v1/agents', 200, 'application/json', admin],
  ['/api/v1/agents/export', 200, 'text/csv', admin],
  ['/api/v1/agents?limit=0', 400, 'application/problem+json', admin],
  ['/api/v1/agentz', 404, 'application/problem+json'],
  ['/api/v1/agents', 405, 'application/problem+json', { method: 'PUT' }],
])('%s answers %i with the security headers', async (path, status, type, init = {}) => {
  const response = await ask(path, init);
  const headers = Object.fromEntries(response.headers);
  expect([response.status, headers['content-type']?.split(';')[0]]).toEqual([status, type]);
  expect(headers).toMatchObject({
    'content-security-policy': expect.stringMatching(
      /default-src 'self'; script-src 'self' 'nonce-[\w-]+';.*frame-ancestors 'none'/,
    ),
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  });
  if (type) expect(headers['cache-control']).toContain('no-store');
  expect(Object.keys(headers).join()).not.toMatch(/x-powered-by|access-control/);
});

test.each([
  ['/api/v1/events', 422, { ...ingest, body: '{"event": "<script>"}' }],
  ['/api/v1/cloudflare/tail', 200, { ...ingest, body: '[]' }],
  ['/api/v1/cloudflare/logpush', 401, { method: 'POST' }],
  ['/api/otlp/v1/logs', 401, { method: 'POST', headers: { 'content-type': 'application/x-protobuf' } }],
])('the endpoint %s answers %i in a way that is neither sniffed nor kept', async (path, status, init) => {
  const response = await ask(path, init);
  const { headers } = response;
  expect([response.status, headers.get('x-content-type-options'), headers.get('cache-control')]).toEqual([
    status,
    'nosniff',
    'no-store',
  ]);
});

test.each([
  ['%E0%A4%A', 400],
  ['%00', 404],
  ['%25', 404],
])('the id %s in a path is refused with %i', async (id, status) => {
  expect((await ask(`/api/v1/users/${id}`, { ...admin, method: 'DELETE' })).status).toBe(status);
});

test('all that it prints after its greeting is JSON without secrets, even when a page and a route fail', async ({
  skip,
}) => {
  if (!databaseUrl) skip();
  const sql = postgres(databaseUrl, { max: 1 });
  await sql`alter table invitations rename to away`;
  await sql.end();
  await (await ask(`/join?token=${SECRET}`)).text();
  const body = JSON.stringify({ email: `${SECRET}@example.com`, role: 'viewer' });
  expect((await ask('/api/v1/invitations', { ...admin, method: 'POST', body })).status).toBe(500);
  await ask('/api/auth/sign-in', {
    method: 'POST',
    body: JSON.stringify({ email: 'a@example.com', password: SECRET }),
  });
  await ask('/api/v1/agents', { headers: { authorization: `Bearer ${SECRET}` } });
  await server.stop();

  const lines = server.output().slice(greeting.length).trimEnd().split('\n');
  expect(lines.pop()).toBe('Rollcall has stopped.');
  const entries = lines.map((line) => JSON.parse(line));
  for (const entry of entries) expect(Object.keys(entry)).toEqual(expect.arrayContaining(['level', 'time', 'msg']));
  expect(entries.filter(({ err }) => err?.code === '42P01').map(({ msg }) => msg)).toEqual(
    expect.arrayContaining(['A library reported an error', 'A request failed']),
  );
  expect(lines.join()).not.toMatch(new RegExp(`${SECRET}|${ADMIN_KEY}|${INGEST_KEY}|[0-9a-f]{40}|params:`));
});
