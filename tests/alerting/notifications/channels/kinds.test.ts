import { describe, expect, test } from 'vitest';
import { CHANNEL_KINDS } from '@/lib/alerting/notifications/channels';
import { cut, wordsOf } from '@/lib/alerting/notifications/channels/text';
import { newSigningSecret } from '@/lib/alerting/notifications/channels/webhook';
import { serve } from '@/tests/support/receivers/http';
import { FACTOR, forThisTest, LINK, message, naming, SUMMARY, send } from './messages';

const secret = newSigningSecret();
const KEY = 'SECRET'.padEnd(32, '0');

describe.each(['webhook', 'slack', 'pagerduty', 'alertmanager'])('%s', (kind) => {
  async function start() {
    const server = await forThisTest(serve(() => ({ status: 202 })));
    const config = { url: `${server.origin.replace('//', '//user:SECRET@')}/SECRET?token=SECRET`, routing_key: KEY };
    return { ...server, config, run: (context = {}) => send(kind, config, undefined, { secret, ...context }) };
  }

  test.each([429, 503])('waits as long as a %i asks', async (status) => {
    const { faults, run } = await start();
    faults.push({ status, headers: { 'retry-after': '42' } });
    expect(await run()).toMatchObject({ ok: false, retry: true, retryAfterMs: 42_000 });
  });

  test('tries again when the connection breaks', async () => {
    const { faults, run } = await start();
    faults.push({ status: 200, headers: { 'content-length': 'none' } });
    expect(await run()).toMatchObject({ ok: false, retry: true });
  });

  test('quotes no secret, though the receiver echoes it', async () => {
    const { faults, run, config } = await start();
    for (const status of [200, 302, 400, 401, 404, 500]) {
      faults.push({ status, body: 'SECRET', headers: { location: config.url } });
      expect((await run()).detail).not.toContain('SECRET');
    }
    expect(CHANNEL_KINDS[kind].describe(config)).not.toContain('SECRET');
  });

  test('refuses a private address for good, unless it is allowed', async () => {
    const { requests, run } = await start();
    expect(await run({ allow: false })).toMatchObject({ retry: false, detail: expect.stringContaining('private') });
    expect(requests).toEqual([]);
  });
});

test.each(Object.keys(CHANNEL_KINDS).filter((kind) => kind !== 'email'))(
  '%s names the agents to check before a restart, and links to them, however long the other names are',
  async (kind) => {
    const { origin, requests } = await forThisTest(serve(() => ({ status: 202 })));
    const sent = naming('*'.repeat(400));
    const agents = [{ workspace_id: 'w', agent_id: 'writer', operations: 1, path: '/agent?agent_id=writer' }];
    const causes = Array.from({ length: 9 }, (_, n) => ({ cause: `${'_'.repeat(59)}${n}`, count: 1, first_at: '' }));
    Object.assign(sent.incident, { unsettled: { count: 1, agents }, causes });
    sent.newCauses = causes.map(({ cause }) => cause);
    await send(kind, { url: `${origin}/topic`, routing_key: KEY }, sent, { secret });
    const text = JSON.stringify(requests[0].body);
    expect(text).toContain('writer');
    expect(text).toContain(kind === 'webhook' ? agents[0].path : `${LINK}#before-a-restart`);
  },
);

test('stragglers are named once they are few, or the rest are back', () => {
  expect(wordsOf(message('opened')).lines).toEqual([SUMMARY, `Top factor: ${FACTOR}.`]);
  expect(wordsOf(naming('scout')).lines[2]).toMatch(/^Waiting for: (scout, ){9}scout and 2 more\.$/);
  expect(wordsOf(message('resolved', { size: 5, factors: [] })).lines).toEqual([SUMMARY]);
});

test('a cut never splits a character', () => {
  expect([8, 7, 6].map((bytes) => cut('🦊🦊', bytes))).toEqual(['🦊🦊', '🦊…', '…']);
});
