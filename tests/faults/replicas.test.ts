import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { HOUR, SECOND } from '@/lib/core/time';
import { cookieOf, PASSWORD, tokenOf } from '../access/auth/harness';
import { heartbeat, read } from '../server/client';
import { serve } from '../support/receivers/http';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { hasPgBouncer, startPgBouncer } from './pgbouncer';
import { create, createKey, health, PATIENTLY, post } from './requests';
import { startTraffic } from './traffic';

describe.skipIf(!process.env.CI && !(inject('postgresUrl') && hasPgBouncer))('two replicas behind PgBouncer', () => {
  let pooler: Awaited<ReturnType<typeof startPgBouncer>>;
  let replicas: Rollcall[] = [];
  beforeAll(async () => {
    pooler = await startPgBouncer(inject('postgresUrl'));
    const env = {
      DATABASE_URL: pooler.url,
      ROLLCALL_INGEST_KEY: INGEST_KEY,
      ROLLCALL_ADMIN_KEY: ADMIN_KEY,
      ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true',
    };
    replicas = await Promise.all([startRollcall({ env }), startRollcall({ env })]);
  });
  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
    await pooler?.stop();
  });

  it('start at once on an empty database, and make one admin though both links are used', async () => {
    const setUp = async ({ url, setupLink }: Rollcall, index: number) => {
      const token = new URL(setupLink).searchParams.get('token');
      const body = JSON.stringify({ token, email: `admin-${index}@example.com`, password: 'a long enough password' });
      const headers = { 'content-type': 'application/json' };
      return (await fetch(`${url}/api/auth/setup`, { method: 'POST', headers, body })).status;
    };
    expect((await Promise.all(replicas.map(setUp))).sort()).toEqual([200, 410]);
    expect((await read(replicas[0], 'users')).users).toHaveLength(1);
  });

  it('count an event once that both are sent at the same moment', async () => {
    const time = new Date().toISOString();
    const events = Array.from({ length: 50 }, (_, n) => heartbeat(`twice-${n}`, { id: n, time, stopping: true }));
    const answers = await Promise.all([post(replicas[0].url, events), post(replicas[1].url, events.toReversed())]);
    const [first, second] = answers.map(({ body }) => JSON.parse(body));
    expect([first.accepted + second.accepted, first.duplicates + second.duplicates]).toEqual([50, 50]);
  });

  it('send a report once that both are asked to submit', async () => {
    const receiver = await serve(() => ({ status: 200 }));
    onTestFinished(receiver.close);
    const call = (replica: number, path: string, body: object, method = 'POST') =>
      fetch(`${replicas[replica].url}/api/v1/${path}`, {
        method,
        headers: { authorization: `Bearer ${ADMIN_KEY}` },
        body: JSON.stringify(body),
      });
    // Or the failure would open an incident in the next test.
    await call(0, 'thresholds', { defect: { enabled: false } }, 'PUT');
    const failure = { event: 'workspace_operation', operation: 'edit', outcome: 'error', operation_id: 'op' };
    await post(replicas[0].url, { ...failure, workspace_id: 'ws' });
    await call(0, 'reports/destination', { url: receiver.origin }, 'PUT');
    const { handle, payload } = await (await call(1, 'reports/prepare', { workspace_id: 'ws', ref: 'id:op' })).json();
    const replies = await Promise.all([0, 1, 0, 1].map((replica) => call(replica, 'reports/submit', { handle })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(receiver.requests.map(({ body }) => String(body))).toEqual([payload]);
  });

  it('both refuse an ended session and a lost role at once, and a revoked key within a second', async () => {
    const [one, other] = replicas;
    const admin = { authorization: `Bearer ${ADMIN_KEY}` };
    const call = ({ url }: Rollcall, headers: object, method: string, path: string, body?: object) =>
      fetch(`${url}/api/${path}`, {
        method,
        headers: { 'content-type': 'application/json', origin: url, ...headers },
        body: JSON.stringify(body),
      });
    const onBoth = (headers: object, path: string) =>
      Promise.all(replicas.map(async (replica) => (await call(replica, headers, 'GET', `v1/${path}`)).status));

    const invitation = await create(one.url, 'invitations', { email: 'bo@example.com', role: 'admin' });
    const joined = await call(one, {}, 'POST', 'auth/join', { token: tokenOf(invitation.url), password: PASSWORD });
    const user = { cookie: cookieOf(joined) };
    expect(await onBoth(user, 'keys')).toEqual([200, 200]);
    const { id } = (await read(one, 'users')).users.find(({ email }) => email === 'bo@example.com');
    await call(one, admin, 'PATCH', `v1/users/${id}`, { role: 'viewer' });
    expect([await onBoth(user, 'keys'), await onBoth(user, 'agents')]).toEqual([
      [403, 403],
      [200, 200],
    ]);
    await call(other, user, 'POST', 'auth/sign-out', {});
    expect(await onBoth(user, 'agents')).toEqual([401, 401]);

    const made = await create(one.url, 'keys', { name: 'leaked', kind: 'ingest' });
    const sendToBoth = () => Promise.all(replicas.map(async ({ url }) => (await post(url, [], made.key)).status));
    expect(await sendToBoth()).toEqual([200, 200]);
    await call(one, admin, 'DELETE', `v1/keys/${made.id}`);
    // The stated time, on the clock of processes that the test cannot move. A slow machine only waits longer.
    await sleep(SECOND);
    expect(await sendToBoth()).toEqual([401, 401]);
  });

  it('share the agents, tell of a silent one once, and carry on when one is killed', async () => {
    const [doomed, survivor] = replicas;
    const receiver = await serve(() => ({ status: 200 }));
    onTestFinished(receiver.close);
    await create(doomed.url, 'channels', { kind: 'webhook', url: receiver.origin, group_wait_s: 0 });
    const key = await createKey(doomed.url, 'fleet');
    const traffic = startTraffic([doomed.url, survivor.url], { key, intervalMs: HOUR });
    const fallSilent = (agent: string) => post(doomed.url, heartbeat(agent, { interval_ms: 1000 }));
    await traffic.midWrite();

    await fallSilent('first');
    // Until it is marked as sent: a crash in the middle of a send rightly repeats it.
    const sent = async () =>
      expect((await read(survivor, 'deliveries')).deliveries.at(-1)).toMatchObject({ status: 'delivered' });
    await vi.waitFor(sent, PATIENTLY);

    await fallSilent('second');
    await traffic.midWrite();
    await doomed.stop('SIGKILL');
    const both = async () =>
      expect((await read(survivor, 'incidents')).incidents).toMatchObject([{ counts: { silent: 2 } }]);
    await vi.waitFor(both, PATIENTLY);

    await traffic.expectNoHarm(survivor);
    expect(traffic.refusals.filter(({ status }) => status !== 0)).toEqual([]);
    expect(receiver.requests.filter(({ body }) => JSON.parse(body).type === 'incident.opened')).toHaveLength(1);
    expect(await health(survivor.url)).toBe(200);
  });
});
