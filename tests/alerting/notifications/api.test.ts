import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DELETE, PATCH } from '@/app/api/v1/channels/[id]/route';
import { POST as TEST } from '@/app/api/v1/channels/[id]/test/route';
import { GET as HEALTH } from '@/app/api/v1/channels/health/route';
import { GET, POST } from '@/app/api/v1/channels/route';
import { GET as DELIVERIES } from '@/app/api/v1/deliveries/route';
import { createAccess } from '@/lib/access/auth/access';
import { createdChannel } from '@/lib/alerting/notifications/replies';
import { pingWatchdog } from '@/lib/server/health/watchdog';
import { createReads } from '@/lib/web/reads';
import { shareRuntime } from '@/lib/web/runtime';
import { describeDb } from '@/tests/support/databases';
import { beat, openFleet } from '@/tests/support/fleet';
import { ADMIN_KEY } from '@/tests/support/server';
import { testSettings } from '@/tests/support/settings';
import { answerWith, startHook } from './rig';

describeDb('the channels API', (context) => {
  const settings = testSettings({ ROLLCALL_ADMIN_KEY: ADMIN_KEY });
  let base: object;
  beforeAll(async () => {
    const { log } = await openFleet(context.db);
    base = { db: context.db, settings, log, now: Date.now };
    shareRuntime({ ...base, access: createAccess(base), reads: createReads(base) });
  });
  afterAll(() => shareRuntime(undefined));
  beforeEach(async () => {
    settings.allowPrivateWebhooks = true;
    await context.db.execute(sql`delete from channels`);
  });

  async function ask(handler, method, path, body?) {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' };
    const request = new Request(`http://127.0.0.1/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const id = /^channels\/(\d+)/.exec(path)?.[1];
    const response = await handler(request, { params: Promise.resolve(id ? { id } : {}) });
    return { status: response.status, body: await response.json() };
  }
  const create = (body) => ask(POST, 'POST', 'channels', { kind: 'webhook', ...body });
  const change = (id, body) => ask(PATCH, 'PATCH', `channels/${id}`, body);
  const sendTest = async (id) => (await ask(TEST, 'POST', `channels/${id}/test`)).body;
  const health = async () => (await ask(HEALTH, 'GET', 'channels/health')).body;

  test('a channel is made, tested, changed and deleted, and its secrets are shown once', async () => {
    const hook = await startHook();
    expect(await health()).toEqual({ covered: false, failing: [], uncovered: [] });
    const { status, body } = await create({ url: `${hook.url}/hidden-token`, workspaces: ['ws'] });
    const { id, secret, ...made } = createdChannel.parse(body);
    expect([status, made.group_wait_s, secret.slice(0, 6)]).toEqual([201, 30, 'whsec_']);

    hook.answer = answerWith(500);
    expect(await sendTest(id)).toEqual({ ok: false, detail: 'HTTP 500' });
    const failing = await health();
    expect(failing.failing).toEqual([{ id, name: 'webhook', kind: 'webhook', since: expect.any(String) }]);
    const changed = await change(id, { name: 'Ops', environment: 'staging' });
    expect(changed.body).toMatchObject({ name: 'Ops', environment: 'staging', workspaces: ['ws'] });
    expect(await health()).toEqual({ covered: false, failing: [], uncovered: [] });
    hook.answer = answerWith(200);
    expect(await sendTest(id)).toMatchObject({ ok: true });
    expect(hook.requests[1].path).toBe('/hidden-token');
    const cleared = await change(id, { environment: null, workspaces: [] });
    expect(cleared.body).toMatchObject({ environment: null, workspaces: null, failing: null });

    const log = await ask(DELIVERIES, 'GET', `deliveries?channel=${id}&limit=1`);
    const older = await ask(DELIVERIES, 'GET', `deliveries?channel=${id}&cursor=${log.body.next_cursor}`);
    expect([...log.body.deliveries, ...older.body.deliveries].map((one) => one.status)).toEqual([
      'delivered',
      'failed',
    ]);
    const shown = [
      failing,
      changed,
      log,
      await ask(GET, 'GET', 'channels'),
      await ask(DELETE, 'DELETE', `channels/${id}`),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/hidden-token|whsec_/);
    expect((await change(id, {})).status).toBe(404);
  });

  test('limits are trimmed and split, and those that match nothing are warned of', async () => {
    const { url } = await startHook();
    const fleet = await openFleet(context.db, 'limits');
    await fleet.send(['team-a', 'team-b', 'x, y'].map((workspace_id) => beat(0, { workspace_id })));
    const { body } = await create({ url, environment: 'limits ', workspaces: ['team-a, team-b ', 'x, y', 'team-a '] });
    expect(body).toMatchObject({ workspaces: ['team-a', 'team-b', 'x, y'], matching_agents: 3, warnings: [] });
    const matchOf = async (limits) => {
      const { matching_agents, warnings } = (await change(body.id, limits)).body;
      return [matching_agents, warnings.join(' ')];
    };
    expect(await matchOf({ workspaces: ['team-a', 'team-c'] })).toEqual([1, 'limits has no workspace “team-c”.']);
    expect(await matchOf({ workspaces: ['team-c'] })).toEqual([0, expect.stringContaining('No agent matches')]);
    expect(await matchOf({ environment: 'limit' })).toEqual([
      0,
      expect.stringMatching(/no environment “limit”.*limits/),
    ]);
    expect((await change(body.id, { workspaces: [' , '] })).status).toBe(400);
  });

  test('bad input is refused by the name of its field', async () => {
    const { url, port } = await startHook();
    const { id } = (await create({ kind: 'pagerduty', url, routing_key: 'a'.repeat(32) })).body;
    const refusals = [
      ['kind', await create({ kind: 'constructor', url })],
      ['url', await create({})],
      ['workspace', await create({ url, workspace: 'ws' })],
      ['environment', await create({ url, environment: 'demo' })],
      ['group_wait_s', await create({ url, group_wait_s: -1 })],
      ['kind', await change(id, { kind: 'slack' })],
      ['routing_key', await change(id, { url: `http://localhost:${port}` })],
    ];
    for (const [field, { status, body }] of refusals) expect([status, body.detail.split(':')[0]]).toEqual([400, field]);
  });

  test('a private address is refused when it is given, and when a socket would open', async () => {
    const hook = await startHook();
    const { id } = (await create({ url: `http://localhost:${hook.port}` })).body;
    settings.allowPrivateWebhooks = false;
    const detail = expect.stringContaining('ROLLCALL_ALLOW_PRIVATE_WEBHOOKS');
    for (const host of ['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433']) {
      expect(await create({ url: `http://${host}:${hook.port}` })).toMatchObject({ status: 400, body: { detail } });
    }
    expect(await change(id, { url: hook.url })).toMatchObject({ status: 400, body: { detail } });
    expect(await sendTest(id)).toEqual({ ok: false, detail });
    expect(hook.connections).toBe(0);
  });

  test('the watchdog is pinged only while events can be stored and no job has stalled', async () => {
    const hook = await startHook();
    const watched = { ...base, settings: testSettings({ ROLLCALL_WATCHDOG_URL: hook.url }) };
    const ping = (stalled = []) => pingWatchdog({ ...watched, stalledJobs: () => stalled });
    await ping(['incidents']);
    await context.db.execute(sql`alter table signals rename to away`);
    await ping();
    await context.db.execute(sql`alter table away rename to signals`);
    expect(hook.requests).toHaveLength(0);
    await ping();
    expect(hook.requests).toHaveLength(1);
  });
});
