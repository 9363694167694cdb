import dns from 'node:dns';
import tls from 'node:tls';
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { MAX_REPLY_BYTES, post } from '@/lib/core/outbound/post';
import { readProxies } from '@/lib/core/outbound/proxies';
import { hasProgram } from '@/tests/support/programs';
import { selfSigned } from '@/tests/support/receivers/smtp';
import { type LocalProxy, startProxy } from './proxy';
import { type Receiver, startReceiver } from './receiver';

let receiver: Receiver;
beforeEach(async () => {
  receiver = await startReceiver();
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  receiver.close();
});

async function send({ scheme = 'http', host = '127.0.0.1', ...options } = {}) {
  const url = `${scheme}://me:SECRET%40@${host}:${receiver.port}/SECRET?key=SECRET`;
  const result = await post({ url, body: '"é"', allowPrivate: true, proxies: undefined, now: 0, ...options });
  expect(JSON.stringify(result)).not.toContain('SECRET');
  return result;
}
const resolveWith = (answer) => vi.spyOn(dns, 'lookup').mockImplementation((_host, _options, done) => answer(done));
const holdClock = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });

test.each(['127.0.0.1', 'localhost'])('%s is refused before any connection is made', async (host) => {
  const refusal = { kind: 'unsent', reason: 'private', message: expect.stringContaining('ALLOW_PRIVATE_WEBHOOKS') };
  expect(await send({ host, allowPrivate: false })).toEqual(refusal);
  expect((await send()).kind).toBe('answered');
  expect(receiver.connections).toBe(1);
});

test('where private addresses are allowed, the bytes arrive and the answer comes back', async () => {
  const lookup = resolveWith((done) => done(null, [{ address: '127.0.0.1', family: 4 }]));
  receiver.answer = (response) => response.writeHead(429, { 'retry-after': '7' }).end('slow down');
  expect(await send({ host: 'localhost', headers: { 'webhook-id': 'a' } })).toMatchObject({
    ...{ kind: 'answered', status: 429, headers: { 'retry-after': '7' } },
    ...{ retryAfterMs: 7000, body: 'slow down', cut: false },
  });
  expect(lookup).toHaveBeenCalledOnce();
  const headers = {
    host: `localhost:${receiver.port}`,
    authorization: `Basic ${btoa('me:SECRET@')}`,
    'webhook-id': 'a',
  };
  expect(receiver.requests).toMatchObject([
    { method: 'POST', path: '/SECRET?key=SECRET', headers, body: Buffer.from('"é"') },
  ]);
});

test('a redirect is not followed', async () => {
  receiver.answer = (response) => response.writeHead(307, { location: `${receiver.url}/next` }).end();
  expect(await send()).toMatchObject({ kind: 'answered', status: 307 });
  expect(receiver.requests).toHaveLength(1);
});

test('a long reply is cut, without waiting for its end', async () => {
  receiver.answer = (response) => response.write('x'.repeat(MAX_REPLY_BYTES * 3));
  expect(await send()).toMatchObject({ status: 200, body: 'x'.repeat(MAX_REPLY_BYTES), cut: true });
});

test('a reply that breaks off keeps its status', async () => {
  receiver.answer = (response) => response.write('half', () => response.socket.end());
  expect(await send()).toMatchObject({ kind: 'answered', status: 200, cut: true });
});

test('a connection that drops after the request may have delivered it', async () => {
  receiver.answer = (response) => response.destroy();
  expect(await send()).toEqual({ kind: 'unanswered', message: '127.0.0.1 closed the connection without an answer.' });
});

test('one deadline covers the lookup and the answer together', async () => {
  holdClock();
  resolveWith((done) => {
    vi.advanceTimersByTime(6000);
    setImmediate(done, null, [{ address: '127.0.0.1', family: 4 }]);
  });
  receiver.answer = () => vi.advanceTimersByTime(4000);
  expect(await send({ host: 'localhost' })).toEqual({
    kind: 'unanswered',
    message: 'localhost did not answer within 10 s.',
  });
});

test('a reply that never ends is given up at the deadline', async () => {
  receiver.answer = (response) => response.write('and');
  holdClock();
  const sending = send();
  while (receiver.requests.length === 0) await new Promise(setImmediate);
  for (let tick = 0; tick < 10; tick++) await new Promise(setImmediate);
  vi.advanceTimersByTime(10_000);
  expect((await sending).kind).not.toBe('unsent');
});

test('nothing is sent when the lookup fails or hangs', async () => {
  resolveWith((done) => setImmediate(done, Object.assign(new Error('SECRET'), { code: 'ENOTFOUND' })));
  expect(await send({ host: 'localhost' })).toMatchObject({ kind: 'unsent', reason: 'dns' });
  resolveWith(() => {});
  expect(await send({ host: 'localhost', timeoutMs: 1 })).toMatchObject({ kind: 'unsent', reason: 'timeout' });
});

test('nothing is sent when the server has stopped', async () => {
  receiver.close();
  expect(await send()).toMatchObject({ kind: 'unsent', reason: 'connect' });
});

test('nothing is sent when TLS fails, or a header or the scheme is wrong', async () => {
  expect(await send({ scheme: 'https' })).toMatchObject({ kind: 'unsent', reason: 'tls' });
  expect(await send({ scheme: 'ftp' })).toMatchObject({ kind: 'unsent', reason: 'invalid' });
  expect(await send({ headers: { token: 'SECRET\n' } })).toMatchObject({ kind: 'unsent', reason: 'invalid' });
  expect(receiver.requests).toEqual([]);
});

describe.skipIf(!hasProgram('openssl', 'version'))('through a proxy', () => {
  let certificate: { key: string; cert: string };
  let proxy: LocalProxy;
  const unknownName = (done) => done(Object.assign(new Error(), { code: 'ENOTFOUND' }));
  const resolveTo = (address: string) => resolveWith((done) => done(null, [{ address, family: 4 }]));
  const sendThrough = (more = {}, url = proxy.url) =>
    send({
      ...{ scheme: 'https', host: 'hooks.test', allowPrivate: false },
      proxies: readProxies({ HTTPS_PROXY: url, HTTP_PROXY: url }),
      ...more,
    });

  beforeAll(() => {
    certificate = selfSigned('DNS:hooks.test');
  });
  beforeEach(async () => {
    receiver.close();
    receiver = await startReceiver(certificate);
    proxy = await startProxy(receiver.port);
    const { connect } = tls;
    vi.spyOn(tls, 'connect').mockImplementation(((options) => connect({ ...options, ca: certificate.cert })) as never);
    resolveWith(unknownName);
  });
  afterEach(() => proxy.close());

  test('https reaches a name that only the proxy knows, and each side sees only its own login', async () => {
    expect(await sendThrough()).toMatchObject({ kind: 'answered', status: 200, body: 'thanks' });
    expect(proxy.asked).toEqual([`CONNECT hooks.test:${receiver.port}`]);
    expect(receiver.requests).toMatchObject([{ path: '/SECRET?key=SECRET', body: Buffer.from('"é"') }]);
    expect(receiver.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test('a look-up that never answers does not stop a page', async () => {
    holdClock();
    const lookup = resolveWith(() => {});
    const sending = sendThrough();
    expect(lookup).toHaveBeenCalledOnce();
    await vi.advanceTimersByTimeAsync(2000);
    expect(await sending).toMatchObject({ status: 200 });
  });

  test('plain http is handed to the proxy, but only for a name that is known to be public', async () => {
    // Listening looks an address up too.
    vi.restoreAllMocks();
    const plain = await startReceiver();
    proxy.close();
    proxy = await startProxy(plain.port);
    resolveWith(unknownName);
    expect(await sendThrough({ scheme: 'http' })).toMatchObject({ kind: 'unsent', reason: 'dns' });
    expect(proxy.asked).toEqual([]);
    // Only the guard reads this answer. The proxy leads to the loopback.
    resolveTo('1.2.3.4');
    expect(await sendThrough({ scheme: 'http' }).finally(plain.close)).toMatchObject({ status: 200 });
    expect(proxy.asked).toEqual([`POST http://hooks.test:${receiver.port}/SECRET?key=SECRET`]);
  });

  test('the guard holds, before the proxy is asked', async () => {
    for (const host of ['127.0.0.1', '[::1]', 'wiki', 'wiki.', 'db.internal', 'a.svc.cluster.local']) {
      expect(await sendThrough({ host }), host).toMatchObject({ kind: 'unsent', reason: 'private' });
    }
    resolveTo('127.0.0.1');
    expect(await sendThrough()).toMatchObject({ kind: 'unsent', reason: 'private' });
    expect([proxy.asked, receiver.connections]).toEqual([[], 0]);
    expect(await sendThrough({ allowPrivate: true })).toMatchObject({ status: 200 });
  });

  test('a server without the name’s certificate gets nothing', async () => {
    expect(await sendThrough({ host: 'other.test' })).toMatchObject({ kind: 'unsent', reason: 'tls' });
    expect(receiver.requests).toEqual([]);
  });

  test('a proxy that refuses, hangs up, hangs or is away is named, and nothing was sent', async () => {
    const failure = (reason: string, words: RegExp) => ({
      kind: 'unsent',
      reason,
      message: expect.stringMatching(words),
    });
    for (const scheme of ['https', 'http']) {
      expect(await sendThrough({ scheme, allowPrivate: true }, `me:SECRET@${proxy.host}`)).toEqual(
        failure('proxy', RegExp(`${scheme.toUpperCase()}_PROXY needs a valid user name`)),
      );
    }
    proxy.refusal = 403;
    expect(await sendThrough()).toEqual(failure('proxy', /did not connect to hooks.test \(HTTP 403/));
    proxy.server.removeAllListeners('connect').once('connect', (_, socket) => socket.end());
    expect(await sendThrough()).toEqual(failure('connect', /through the proxy/));
    holdClock();
    proxy.server.once('connect', () => vi.advanceTimersByTime(10_000));
    expect(await sendThrough()).toEqual(failure('timeout', /through the proxy/));
    proxy.close();
    expect(await sendThrough()).toEqual(failure('connect', /to the proxy in HTTPS_PROXY \(ECONNREFUSED/));
    expect(receiver.connections).toBe(0);
  });
});
