import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { rows } from '@/db/sql';
import { HIDDEN } from '@/lib/auth/diagnostics';
import { createKey } from '@/lib/auth/keys';
import { trackIncidents } from '@/lib/incidents/track-incidents';
import { eventsDoor } from '@/lib/ingest/events-door';
import { ingest } from '@/lib/ingest/receive';
import { observe } from '@/lib/liveness/observe';
import { trackTrouble } from '@/lib/trouble/track-trouble';
import { startReceiver } from '../outbound/receiver';
import { describeOnBoth } from '../support/databases';
import { beat, operation, reconnect, retry, T0 } from '../support/fleet';
import { HANDLERS, openApi } from './api';
import { cookieOf, tokenOf } from './harness';
import { GRANTS, ROUTES } from './route-table';

const SECRET = 'swordfish';
const said = `it said ${SECRET}`;
const failure = { error_type: 'Error', error_message: said, error_stack: said, detail: { deep: said }, release: '1.1' };
const EVENTS = [
  beat(-30),
  beat(-20, { ok: false, reason: said, note: said }),
  reconnect(-10, 'gave_up', { reason: said }),
  retry(-9, false, { operation_id: 'op', cause: said }),
  operation(-9, 'success', { release: '1.0' }),
  operation(-8, 'error', { ...failure, operation_id: 'op', mutating: true, commit_state: 'unknown' }),
  operation(-7, 'error', {
    ...failure,
    recovery: ['a', 'b', 'c', 'd', 'e'].map((commit_id) => ({ commit_id, state: 'needs_recovery', message: said })),
  }),
  operation(-6, 'error', { time: said }),
];

test('the table knows every route, and no other', () => {
  expect([...HANDLERS.keys()].sort()).toEqual(Object.keys(ROUTES).sort());
});

describeOnBoth('every route', (context) => {
  let api: Awaited<ReturnType<typeof openApi>>;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  const callers = { nobody: {} };
  const newest = async () => (await rows(context.db, sql`select * from audit_log order by id desc limit 1`))[0];
  const worldOf = (env) => ({
    ...{ db: context.db, now: T0, secret: SECRET, url: `${receiver.url}/in?key=${SECRET}`, invite: api.invite },
    must: (route, parts = {}) => api.must(route, { ...parts, query: { env } }),
  });

  beforeAll(async () => {
    receiver = await startReceiver();
    api = await openApi(context.db, { ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' }, { time: T0 });
    for (const role of ['viewer', 'responder', 'admin']) {
      callers[role] = (await api.member(`${role}@example.com`, role)).headers;
    }
    for (const kind of ['ingest', 'read', 'admin']) {
      const { key } = await api.must('POST /api/v1/keys', { body: { name: kind, kind } });
      callers[`${kind} key`] = { authorization: `Bearer ${key}` };
    }
    callers.visitor = { cookie: cookieOf(await api.act('demo', { token: tokenOf(await api.access.demoLink()) })) };

    await observe(context.db, T0);
    for (const env of ['production', 'demo']) {
      const { id } = await createKey(context.db, { name: 'Fleet', kind: 'ingest', env }, T0);
      const origin = { env, keyId: id, door: 'events', time: T0 };
      await ingest(api.runtime, eventsDoor.decode(Buffer.from(JSON.stringify(EVENTS))), origin);
    }
    await api.runtime.intake.ledger.flush();
    await trackIncidents(context.db, T0);
    await trackTrouble(context.db, T0);
    await api.must('PUT /api/v1/reports/destination', { body: { url: worldOf('production').url } });
  });
  afterAll(() => receiver.close());

  test('shows a viewer no private diagnostic, and everyone else all of them', async () => {
    const telling = [];
    for (const [route, [grant, make]] of Object.entries(ROUTES)) {
      if (grant !== 'read') continue;
      const parts = await make?.(worldOf('production'));
      const read = async (who) => (await api.call(callers[who], route, parts)).text();
      const seen = await read('viewer');
      expect(seen, route).not.toContain(SECRET);
      if (!(await read('responder')).includes(SECRET)) continue;
      telling.push(route.replace('GET /api/v1/', ''));
      expect(seen, route).toContain(HIDDEN);
      expect(await read('read key'), route).toContain(SECRET);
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
    expect([await found('responder', 'swordf'), await found('viewer', 'swordf')]).toEqual([5, 0]);
    expect([await found('viewer', 'scout'), await found('viewer', 'edit')]).toEqual([3, 3]);
  });

  test.each(Object.keys(ROUTES))('%s lets in only whom it should, and logs each change', async (route) => {
    const [grant, make, status] = ROUTES[route];
    const isChange = !route.startsWith('GET') && grant !== 'ingest' && grant !== 'anyone';
    for (const [who, headers] of Object.entries(callers)) {
      const env = who === 'visitor' ? 'demo' : 'production';
      const made = await make?.(worldOf(env));
      const parts = { ...made, query: { env, ...made?.query } };
      if (who === 'visitor' && route === 'DELETE /api/v1/demo') {
        headers.cookie = cookieOf(await api.act('demo', { token: tokenOf(await api.access.demoLink()) }));
      }
      if (who === 'visitor' && grant !== 'anyone' && grant !== 'ingest') {
        expect(
          (await api.call(headers, route, { ...parts, query: { ...parts.query, env: 'production' } })).status,
        ).toBe(403);
      }
      const before = await newest();
      const response = await api.call(headers, route, parts);
      const [entry, why] = [await newest(), `${who}: ${await response.text()}`];

      if (!GRANTS[grant].includes(who)) {
        // A door takes keys only, so a cookie is no credential there.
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
      // Every key, handle and link holds a long run of hex digits.
      expect(JSON.stringify(entry.target), why).not.toMatch(new RegExp(`${SECRET}|[0-9a-f]{40}|whsec_`));
    }
  });
});
