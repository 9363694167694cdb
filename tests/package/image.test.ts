import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import manifest from '@/package.json' with { type: 'json' };
import { type LocalProxy, startProxy } from '@/tests/core/outbound/proxy';
import { type Receiver, startReceiver } from '@/tests/core/outbound/receiver';
import { freshPlace } from '@/tests/support/databases';
import { reservePort } from '@/tests/support/ports';
import { hasProgram } from '@/tests/support/programs';
import { selfSigned } from '@/tests/support/receivers/smtp';
import { ADMIN_KEY, INGEST_KEY } from '@/tests/support/server';
import { plainEnv } from './install';
import { walkDockerfile } from './walk-dockerfile';

const OUTSIDE = 'https://outside.test';
const commandIn = (text: string): string[] => JSON.parse(text.slice(text.indexOf('[')));

// One server for both subjects, since a start costs seconds.
describe.skipIf(!hasProgram('openssl', 'version'))('the image, behind a company’s proxy', () => {
  let folder: string;
  let image: Awaited<ReturnType<typeof walkDockerfile>>;
  let outside: Receiver;
  let proxy: LocalProxy;
  let server: ChildProcess;
  let env: NodeJS.ProcessEnv;
  let output = '';

  const ask = (path: string, init?: RequestInit) => fetch(`http://127.0.0.1:${env.PORT}${path}`, init);
  async function api(method: string, path: string, body: object, key = ADMIN_KEY) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    return (await ask(`/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })).json();
  }
  const healthChecks = () =>
    Promise.all(
      [
        commandIn(image.settings.HEALTHCHECK),
        parse(readFileSync('compose.yaml', 'utf8')).services.rollcall.healthcheck.test.slice(1),
      ].map(([program, ...args]) =>
        promisify(execFile)(program, args, { env }).then(
          () => 0,
          ({ code }) => code,
        ),
      ),
    );

  beforeAll(async () => {
    // Not in memory, so that packages can be linked and need no copy.
    folder = mkdtempSync(join(tmpdir(), 'rollcall-image-'));
    image = await walkDockerfile(folder);
    const certificate = selfSigned('DNS:outside.test');
    writeFileSync(join(folder, 'ca.pem'), certificate.cert);
    outside = await startReceiver(certificate);
    proxy = await startProxy(outside.port);
    env = {
      ...plainEnv,
      ...image.env,
      PATH: `${join(image.root, 'usr/local/bin')}:${plainEnv.PATH}`,
      ...{
        ROLLCALL_HOST: '127.0.0.1',
        PORT: String(await reservePort()),
        DATABASE_URL: (await freshPlace()).databaseUrl,
      },
      ...{ ROLLCALL_ADMIN_KEY: ADMIN_KEY, ROLLCALL_INGEST_KEY: INGEST_KEY },
      ...{ https_proxy: proxy.url, NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') },
      // Or the guard would ask this machine's name server about the made-up name.
      ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true',
      ROLLCALL_WATCHDOG_URL: `${OUTSIDE}/ping`,
      ...{ ROLLCALL_OIDC_ISSUER: OUTSIDE, ROLLCALL_OIDC_CLIENT_ID: 'rollcall', ROLLCALL_OIDC_CLIENT_SECRET: 'hush' },
    };
    const [program, ...args] = commandIn(image.settings.ENTRYPOINT);
    server = spawn(program, args, { cwd: image.workdir, env });
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));
    await vi.waitFor(() => expect(output).toContain('Rollcall is running'), 60_000);
  }, 240_000);

  afterAll(async () => {
    server?.kill('SIGKILL');
    proxy?.close();
    outside?.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  const received = (path: string) =>
    outside.requests.filter((request) => request.path === path).map(({ body }) => String(body));

  test('passes its own health check and that of Compose, and serves pages', async () => {
    expect(await healthChecks()).toEqual([0, 0]);
    expect((await ask('/setup')).status).toBe(200);
    expect(image.workdir).toBe(join(image.root, image.settings.VOLUME));
    expect(image.settings.EXPOSE).toBe(image.env.PORT);
  });

  test('fits the Kubernetes manifests, and answers their probes', async () => {
    const text = readFileSync('examples/kubernetes/rollcall.yaml', 'utf8');
    const [deployment, service] = parseAllDocuments(text).map((document) => document.toJS());
    const pod = deployment.spec.template;
    const [container] = pod.spec.containers;
    const [{ name, containerPort }] = container.ports;
    expect(service.spec).toMatchObject({ selector: pod.metadata.labels, ports: [{ targetPort: name }] });
    expect(container.image.split(':')[1]).toBe(manifest.version);
    expect([String(containerPort), container.volumeMounts[0].mountPath]).toEqual([
      image.env.PORT,
      image.settings.VOLUME,
    ]);
    for (const { httpGet } of [container.readinessProbe, container.livenessProbe]) {
      expect([httpGet.port, (await ask(httpGet.path, { redirect: 'manual' })).status]).toEqual([name, 200]);
    }
  });

  test('sends a report over HTTPS only when it is submitted, and as it was previewed', async () => {
    const failure = { operation: 'edit', outcome: 'error', operation_id: 'op', error_message: 'Cannot save café.md' };
    await api('POST', 'events', { event: 'workspace_operation', workspace_id: 'ws', ...failure }, INGEST_KEY);
    await api('PUT', 'reports/destination', { url: `${OUTSIDE}/reports` });
    const { handle, payload } = await api('POST', 'reports/prepare', { workspace_id: 'ws', ref: 'id:op' });
    expect([payload, received('/reports')]).toEqual([expect.stringContaining(failure.error_message), []]);
    expect(await api('POST', 'reports/submit', { handle })).toMatchObject({ outcome: 'delivered' });
    expect(received('/reports')).toEqual([payload]);
  });

  test('reaches a channel and the watchdog', async () => {
    const created = await api('POST', 'channels', { kind: 'webhook', url: `${OUTSIDE}/hook` });
    await api('POST', `channels/${created.id}/test`, {});
    expect(received('/hook')).toHaveLength(1);
    await vi.waitFor(() => expect(received('/ping')).not.toEqual([]), 60_000);
  });

  test('reaches the provider of single sign-on, and logs why when the proxy refuses', async () => {
    const endpoints = ['authorization_endpoint', 'token_endpoint', 'jwks_uri'].map((name) => [
      name,
      `${OUTSIDE}/${name}`,
    ]);
    outside.answer = (response) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ issuer: OUTSIDE, ...Object.fromEntries(endpoints) }));
    const start = async () => (await ask('/api/auth/oidc/start', { redirect: 'manual' })).headers.get('location');
    expect(await start()).toContain(`${OUTSIDE}/authorization_endpoint?`);
    proxy.refusal = 403;
    expect(await start()).toContain('failed=provider');
    await vi.waitFor(() => expect(output).toContain('did not connect to outside.test (HTTP 403)'), 10_000);
    expect(output).not.toContain('SECRET');
  });

  test('stops cleanly, and then fails the health checks', async () => {
    server.kill('SIGTERM');
    expect(await once(server, 'close'), output).toEqual([0, null]);
    expect(await healthChecks()).toEqual([1, 1]);
  });
});
