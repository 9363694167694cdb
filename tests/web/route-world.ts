import { afterAll, beforeAll } from 'vitest';
import { createKey } from '@/lib/access/auth/keys';
import { observe } from '@/lib/agents/liveness/observe';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { deliverMessages, finishDeliveries } from '@/lib/alerting/notifications/deliver-messages';
import { planMessages } from '@/lib/alerting/notifications/plan-messages';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { readInvocation } from '@/lib/ingest/formats/tail';
import { ingest } from '@/lib/ingest/ingest';
import { createScraper } from '@/lib/server/metrics/scrape';
import { cookieOf, tokenOf } from '@/tests/access/auth/harness';
import { startReceiver } from '@/tests/core/outbound/receiver';
import { openApi } from '@/tests/support/api';
import { beat, operation, reconnect, retry, T0 } from '@/tests/support/fleet';

export const SECRET = 'swordfish';
const said = `it said ${SECRET}`;
const failure = { error_type: 'Error', error_message: said, error_stack: said, detail: { deep: said }, release: '1.1' };
const EVENTS = [
  beat(-900, { release: '1.0', host: 'rack' }),
  beat(-30, { release: '1.1', latency_ms: said }),
  ...Array.from({ length: 12 }, (_, n) => [
    beat(-12, { agent_id: `well-${n}`, workspace_id: 'calm', host: 'calm', service: 'calm', release: `1.${n % 2}` }),
    reconnect(-10, 'gave_up', {
      agent_id: `lost-${n}`,
      workspace_id: 'lost',
      host: 'lost',
      labels: { note: said, team: 'mauve' },
    }),
  ]).flat(),
  beat(-20, { ok: false, reason: said, note: said, http_status: said }),
  reconnect(-10, 'gave_up', { reason: said }),
  reconnect(-100, 'gave_up', { agent_id: 'down before the gap', release: '1.1' }),
  operation(-11, 'error', { workspace_id: 'lost', agent_id: 'lost-0', operation: 'hold', commit_state: 'unknown' }),
  retry(-90_000, true),
  retry(-9, false, { operation_id: 'op', item_id: 'doc', cause: said }),
  operation(-9, 'success', { release: '1.0' }),
  operation(-8, 'error', { ...failure, operation_id: 'op', mutating: true, commit_state: 'unknown' }),
  operation(-7, 'error', {
    ...failure,
    recovery: ['a', 'b', 'c', 'd', 'e'].map((commit_id) => ({ commit_id, state: 'needs_recovery', message: said })),
  }),
  operation(-7, 'rejected', { operation: 'move', error_code: 'CommitFailed', mutating: false }),
  operation(-6, 'error', { time: said }),
  beat(-6, { ok: said }),
  // Text where a code belongs.
  operation(-5, 'error', { operation: 'odd', error_type: said, error_code: said, labels: { note: said }, [said]: 1 }),
  operation(-5, 'rejected', {
    operation: 'odd',
    operation_id: 'odd',
    failure_codes: [`ItemNotFound: ${said}`],
    code: 4711,
  }),
];

/** Every kind of caller, and something for every route to show, in `production` and in `demo`. Filled in `beforeAll`. */
export function useWorld(context) {
  let api: Awaited<ReturnType<typeof openApi>>;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  const callers = { nobody: {} };
  const worldOf = (env) => ({
    ...{ db: context.db, now: T0, secret: SECRET, url: `${receiver.url}/in?key=${SECRET}`, invite: api.invite },
    must: (route, parts = {}) => api.must(route, { ...parts, query: { env } }),
  });

  beforeAll(async () => {
    receiver = await startReceiver();
    api = await openApi(context.db, { ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' }, { time: T0 });
    api.runtime.scrape = createScraper(api.runtime);
    for (const role of ['viewer', 'responder', 'admin']) {
      callers[role] = (await api.member(`${role}@example.com`, role)).headers;
    }
    for (const kind of ['ingest', 'read', 'respond', 'admin']) {
      const { key } = await api.must('POST /api/v1/keys', { body: { name: kind, kind } });
      callers[`${kind} key`] = { authorization: `Bearer ${key}` };
    }
    callers.visitor = { cookie: cookieOf(await api.act('demo', { token: tokenOf(await api.access.demoLink()) })) };

    // With a stretch that was not observed.
    await observe(context.db, T0 - 25_000);
    await observe(context.db, T0);
    for (const env of ['production', 'demo']) {
      const { id } = await createKey(context.db, { name: 'Fleet', kind: 'ingest', env }, T0);
      const origin = { env, keyId: id, endpoint: 'events', time: T0 };
      await ingest(api.runtime, eventsFormat.decode(Buffer.from(JSON.stringify(EVENTS))), origin);
      await ingest(
        api.runtime,
        readInvocation({ scriptName: 'app', outcome: 'exception', eventTimestamp: T0 - 1000 }),
        origin,
      );
    }
    await api.runtime.writeQueue.stats.flush();
    await trackIncidents(context.db, T0);
    await trackAlerts(context.db, T0);
    await api.must('PUT /api/v1/reports/destination', { body: { url: worldOf('production').url } });
    await api.must('POST /api/v1/mutes', {
      body: { label: { name: 'team', value: 'red' }, ends_at: `${T0 + 60_000}` },
    });
    await api.invite('invited@example.com');
    // It covers no attempt, so the item stays open.
    await api.must('POST /api/v1/operations/settle', {
      body: { workspace_id: 'ws', ref: 'id:op', result: 'not_committed', seen: '0'.repeat(16) },
    });

    // A channel whose first try fails, so that messages wait in the outbox.
    const channel = { kind: 'webhook', url: receiver.url, group_wait_s: 0, workspaces: ['ws'] };
    await api.must('POST /api/v1/channels', { body: channel });
    await planMessages(context.db, api.runtime.settings.publicUrl, T0);
    receiver.answer = (response) => response.writeHead(503).end();
    await deliverMessages(api.runtime);
    await finishDeliveries(api.runtime);
    receiver.answer = (response) => response.end();
  });
  afterAll(() => receiver.close());

  return { callers, worldOf, api: () => api, receiver: () => receiver };
}
