import { sql } from 'drizzle-orm';
import { Webhook } from 'standardwebhooks';
import { beforeAll, expect, test } from 'vitest';
import { HIDDEN } from '@/lib/access/auth/diagnostics';
import { cookieOf, tokenOf } from '@/tests/access/auth/harness';
import { HANDLERS } from '@/tests/support/api';
import { describeDb } from '@/tests/support/databases';
import { T0 } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';
import { checkedAgainstDocument, faultsOf, operationOf } from './document';
import { GRANTS, ROUTES } from './route-table';
import { SECRET, useWorld } from './route-world';

test('the table knows every route, and no other', () => {
  const routes = [...HANDLERS.keys()].filter((route) => !route.endsWith('[...unknown]'));
  expect(routes.sort()).toEqual(Object.keys(ROUTES).sort());
});

test('the OpenAPI document names the right that each route takes', () => {
  for (const [route, [grant]] of Object.entries(ROUTES)) {
    const right = operationOf(route).security[0]?.key[0] ?? 'anyone';
    expect(right, route).toBe(grant === 'report' ? 'respond' : grant);
  }
});

/** What a viewer's reply hides, though no private text was in it. */
function hiddenForNothing(seen, whole): unknown[] {
  if (seen === HIDDEN)
    return whole === undefined || JSON.stringify(whole).includes(SECRET) || whole === 4711 ? [] : [whole];
  return typeof seen === 'object' && seen
    ? Object.keys(seen).flatMap((key) => hiddenForNothing(seen[key], whole?.[key]))
    : [];
}

describeDb('every route', (context) => {
  const { callers, worldOf, ...world } = useWorld(context);
  let api: ReturnType<typeof checkedAgainstDocument>;
  const newest = async () => (await rows(context.db, sql`select * from audit_log order by id desc limit 1`))[0];

  // So every reply below, refusals too, must also fit the OpenAPI document.
  beforeAll(() => {
    api = checkedAgainstDocument(world.api());
  });

  test('shows a viewer no private diagnostic, nor a read key unless it was allowed them', async () => {
    const telling = [];
    const { key } = await api.must('POST /api/v1/keys', { body: { name: 'All', kind: 'read', diagnostics: true } });
    const readers = { ...callers, 'trusted key': { authorization: `Bearer ${key}` } };
    for (const [route, [grant, make]] of Object.entries(ROUTES)) {
      if (grant !== 'read') continue;
      const parts = await make?.(worldOf('production'));
      const read = async (who) => (await api.call(readers[who], route, parts)).text();
      const seen = await read('viewer');
      expect(seen, route).not.toContain(SECRET);
      expect(await read('read key'), route).not.toContain(SECRET);
      const whole = await read('responder');
      // A failure here means that a new field of Rollcall's own words is missing from PUBLIC_TEXT.
      if (seen.startsWith('{')) expect(hiddenForNothing(JSON.parse(seen), JSON.parse(whole)), route).toEqual([]);
      if (!whole.includes(SECRET)) continue;
      telling.push(route.replace('GET /api/v1/', ''));
      expect(seen, route).toContain(HIDDEN);
      expect(await read('trusted key'), route).toContain(SECRET);
    }
    expect(telling).toEqual(
      expect.arrayContaining([
        ...['agents', 'agents/detail', 'agents/export', 'agents/timeline', 'events', 'failures', 'failures/detail'],
        ...['incidents/[id]', 'needs', 'operations', 'outages', 'senders', 'releases/compare', 'workspaces/detail'],
      ]),
    );
    for (const format of ['csv', 'markdown']) {
      const query = { a: '1.0', b: '1.1', format };
      const exported = await api.call(callers.viewer, 'GET /api/v1/releases/compare', { query });
      expect([exported.status, (await exported.text()).includes(SECRET)]).toEqual([200, false]);
    }
  });

  test('lets a viewer search names, but not probe diagnostics', async () => {
    const found = async (who, q) =>
      (await (await api.call(callers[who], 'GET /api/v1/events', { query: { q } })).json()).events.length;
    expect([await found('responder', 'swordf'), await found('viewer', 'swordf')]).toEqual([20, 0]);
    expect([await found('responder', '4711'), await found('viewer', '4711')]).toEqual([1, 0]);
    expect([await found('viewer', 'mauve'), await found('viewer', 'CommitFailed')]).toEqual([12, 1]);
    expect([await found('viewer', 'scout'), await found('viewer', 'edit')]).toEqual([4, 3]);
  });

  test('logs a change of thresholds under the environment that it defaulted to', async () => {
    await api.must('PUT /api/v1/thresholds', { body: { defect: { enabled: false } } });
    expect(await newest()).toMatchObject({
      ...{ action: 'PUT /api/v1/thresholds', env: 'production' },
      target: { changed_fields: 'defect.enabled' },
    });
  });

  test('refuses a parameter or a field that it does not know, and changes nothing', async () => {
    for (const [route, [, make]] of Object.entries(ROUTES)) {
      if (!HANDLERS.get(route).spec) continue;
      const parts = (await make?.(worldOf('production'))) ?? {};
      const before = await newest();
      const strays = [{ query: { ...parts.query, colour: 'red' } }];
      if (!route.startsWith('GET')) strays.push({ body: { ...parts.body, colour: 'red' } });
      const documented = operationOf(route).requestBody?.content['application/json'].schema;
      if (documented) expect(faultsOf(documented, strays[1].body), route).not.toEqual([]);
      for (const stray of strays) {
        const reply = await world.api().call(api.root, route, { ...parts, ...stray });
        expect(await reply.json(), route).toMatchObject({
          ...{ status: 400, errors: [{ field: 'colour' }] },
          detail: expect.stringMatching(/^colour: Unknown/),
        });
      }
      expect(await newest(), route).toEqual(before);
    }
  });

  test('names a nested or repeated field, and lists the known ones', async () => {
    const detail = async (route, parts) => (await (await world.api().call(api.root, route, parts)).json()).detail;
    const body = { agents: [{ workspace_id: 'ws', agent_id: 'scout', env: 'staging' }] };
    expect(await detail('POST /api/v1/agents/retire', { body })).toBe(
      'agents.0.env: Unknown field. Valid fields: workspace_id, agent_id.',
    );
    expect(await detail('POST /api/v1/mutes', { body: { label: { name: 'a', value: 'b', constructor: 1 } } })).toBe(
      'label.constructor: Unknown field. Valid fields: name, value.',
    );
    expect(await detail('GET /api/v1/search', { query: 'text=a' })).toBe(
      'text: Unknown parameter. Valid parameters: env, q.',
    );
    expect(await detail('GET /api/v1/agents', { query: 'state=stuck&state=silent' })).toMatch(
      /^state: Give it only once/,
    );
    expect(await detail('GET /api/v1/agents', { query: 'env=a&env=b' })).toMatch(/^env: Give it only once/);
    const signIn = await api
      .act('sign-in', { email: 'admin@example.com', password: 'x', remember: true })
      .catch((error) => error);
    expect(signIn.status).toBe(400);
  });

  test('logs a write that is sent twice at once only as often as it changed something', async () => {
    const repeatable = /retire|restore|reopen|acknowledge|\]\/resolve|DELETE .*\/mutes|decline|^PATCH|^PUT/;
    for (const [route, [, make]] of Object.entries(ROUTES).filter(([route]) => repeatable.test(route))) {
      const parts = await make(worldOf('production'));
      const before = await newest();
      await Promise.all([api.must(route, parts), api.must(route, parts)]);
      expect(
        (await api.audit()).filter(({ id }) => id > before.id),
        route,
      ).toMatchObject([{ action: route }]);
    }
  });

  test('logs which fields of a channel changed, a failed test as failed, and who by their address', async () => {
    const { url } = worldOf('production');
    const { id, secret } = await api.must('POST /api/v1/channels', { body: { kind: 'webhook', name: 'Same', url } });
    const params = { id };
    const body = { name: 'Same', group_wait_s: 5, url: `${url}2` };
    await api.call(callers.admin, 'PATCH /api/v1/channels/[id]', { params, body });
    const [entry] = await api.audit();
    expect(entry).toMatchObject({
      actor: { email: 'admin@example.com' },
      target: { changed_fields: 'group_wait_s, url' },
    });
    expect(JSON.stringify(entry)).not.toContain(SECRET);

    const renewed = await api.must('POST /api/v1/channels/[id]/secret', { params });
    const receiver = world.receiver();
    receiver.answer = (response) => response.writeHead(500).end();
    await api.must('POST /api/v1/channels/[id]/test', { params });
    receiver.answer = (response) => response.end();
    expect(await newest()).toMatchObject({ outcome: 'failed' });
    const { headers, body: sent } = receiver.requests.at(-1);
    expect(renewed.secret).not.toBe(secret);
    expect(headers['webhook-signature']).toBe(
      new Webhook(renewed.secret).sign(headers['webhook-id'], new Date(T0), sent),
    );

    for (const q of ['Changed a channel', 'changed fields group_wait_s', 'admin@example.com']) {
      expect(await api.audit({ q }), q).toContainEqual(entry);
    }
    expect(await api.audit({ q: 'Failed' })).toMatchObject([{ action: 'POST /api/v1/channels/[id]/test' }]);
    const key = await api.must('POST /api/v1/keys', { body: { name: 'Spare', kind: 'read' } });
    await api.must('DELETE /api/v1/keys/[id]', { params: { id: key.id } });
    expect(await api.audit({ q: 'Revoked' })).toMatchObject([{ target: { id: key.id } }]);
  });

  test('answers as documented to other queries, and to events that it rejects', async () => {
    await api.call(api.root, 'GET /api/v1/agents', { query: { history: 'true' } });
    await api.call(api.root, 'GET /api/v1/search', { query: { q: 'lost' } });
    for (const { fingerprint } of (await api.must('GET /api/v1/failures')).groups) {
      await api.call(api.root, 'GET /api/v1/failures/detail', { query: { fingerprint } });
    }
    const send = (route, body) => api.call(callers['ingest key'], route, { body, isFaulty: true });
    const event = { event: 'heartbeat' };
    const message = [JSON.stringify(event)];
    const logRecords = [{ body: { stringValue: message[0] } }];
    const replies = [
      await send('POST /api/v1/events', event),
      await send('POST /api/v1/cloudflare/tail', [{ logs: [{ message }] }]),
      await send('POST /api/v1/cloudflare/logpush', { Logs: [{ Message: message }] }),
      await send('POST /api/otlp/v1/logs', { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([422, 200, 200, 200]);
    for (const reply of replies) expect(await reply.text()).toContain('missing_field');
  });

  test.each(Object.keys(ROUTES))('%s lets in only whom it should, and logs each change', async (route) => {
    const [grant, make, status] = ROUTES[route];
    const isChange = !route.startsWith('GET') && !['ingest', 'anyone', 'read'].includes(grant);
    for (const [who, headers] of Object.entries(callers)) {
      const env = who === 'visitor' ? 'demo' : 'production';
      const made = await make?.(worldOf(env));
      const parts = { ...made, query: { env, ...made?.query } };
      if (who === 'visitor' && route === 'DELETE /api/v1/demo') {
        headers.cookie = cookieOf(await api.act('demo', { token: tokenOf(await api.access.demoLink()) }));
      }
      if (who === 'visitor' && grant !== 'anyone' && grant !== 'ingest' && route !== 'GET /metrics') {
        expect(
          (await api.call(headers, route, { ...parts, query: { ...parts.query, env: 'production' } })).status,
        ).toBe(403);
      }
      const before = await newest();
      const response = await api.call(headers, route, parts);
      const [entry, why] = [await newest(), `${who}: ${await response.text()}`];

      if (!GRANTS[grant].includes(who)) {
        // An ingest endpoint takes keys only, so a cookie is no credential there.
        const unknown = who === 'nobody' || (grant === 'ingest' && headers.cookie);
        expect(response.status, why).toBe(unknown ? 401 : 403);
        if (entry.id !== before.id) expect(entry.outcome, why).toBe('failed');
        continue;
      }
      expect(status ? response.status === status : response.ok, why).toBe(true);
      expect(entry.id > before.id, why).toBe(isChange);
      if (!isChange) continue;
      const actor_id = who === 'visitor' ? 'demo' : (await api.identify(headers)).id;
      expect(entry, why).toMatchObject({ action: route, actor_id, outcome: 'done', at: T0 });
      expect(entry.env, why).toBe(
        grant !== 'admin' || /\/v1\/(thresholds|groups)/.test(route) ? parts.query.env : null,
      );
      // Every key, handle and link holds a long run of hex digits.
      expect(JSON.stringify(entry.target), why).not.toMatch(new RegExp(`${SECRET}|[0-9a-f]{40}|whsec_`));
    }
  });

  test('warns of alert rules for an environment that does not exist', async () => {
    const parts = { query: { env: 'stagin' }, body: { defect: { enabled: false } } };
    const response = await api.call(callers.admin, 'PUT /api/v1/thresholds', parts);
    expect((await response.json()).warnings).toEqual([expect.stringContaining('no environment “stagin”')]);
  });

  test('has shown something in every list, so that the items were checked against the document too', () => {
    expect(api.alwaysEmpty()).toEqual([]);
  });
});
