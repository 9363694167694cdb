import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN_KEY, demoLink, startRollcall } from '../support/server';

async function startDemo() {
  const server = await startRollcall({ args: ['demo'], env: { ROLLCALL_ADMIN_KEY: ADMIN_KEY } });
  onTestFinished(() => server.stop('SIGKILL'));
  const call = async (route: string, query = {}, method = 'GET') => {
    const url = `${server.url}/api/v1/${route}?${new URLSearchParams({ env: 'demo', ...query })}`;
    const response = await fetch(url, { method, headers: { authorization: `Bearer ${ADMIN_KEY}` } });
    expect(response.status).toBe(200);
    return response.json();
  };
  return { server, call };
}

const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 500 });
const FLAPPING = 'triage-12';

async function expectCleanStop(server) {
  expect(await server.stop()).toBe(0);
  expect(server.output()).toMatch(/Rollcall has stopped\.\n$/);
  expect(server.output()).not.toMatch(/could not|refused|Error|Warning/);
}

test('supervisors take over from the history with no outage, and removing the demo ends them for good', async () => {
  const from = new Date().toISOString();
  const { server, call } = await startDemo();
  await demoLink(server);
  const rejoins = async () => (await call('events', { event: 'reconnect', from })).events;
  await eventually(async () => (await rejoins()).length).toBeGreaterThan(15);

  for (const { workspace_id, agent_id, instance_id, generation } of (await rejoins()).slice(0, 5)) {
    const [last] = (await call('events', { workspace_id, agent_id, event: 'heartbeat', to: from, limit: '1' })).events;
    expect(instance_id).toBe(last.instance_id);
    expect(generation).toBeGreaterThan(last.generation);
  }
  expect((await call('outages', { from })).outages.filter(({ agent_id }) => agent_id !== FLAPPING)).toEqual([]);
  const { counts } = await call('agents');
  expect(counts).toMatchObject({ silent: 1, stopped: 2, unknown: 0 });
  expect(counts.stuck).toBe((await call('agents', { flag: 'gave_up' })).total + 1);
  expect((await call('agents', { flag: 'flapping' })).agents).toMatchObject([{ agent_id: FLAPPING }]);

  await call('demo', {}, 'DELETE');
  // A fleet that lived on would send some twenty signals in this time.
  await sleep(3000);
  const week = { from: new Date(Date.now() - 7 * 86_400_000).toISOString() };
  expect(await call('agents')).toMatchObject({ agents: [] });
  expect(await call('events', week)).toMatchObject({ events: [] });
  expect(await call('outages', week)).toMatchObject({ outages: [] });
  expect((await call('recovery', week)).totals.operations.total).toBe(0);
  expect(server.output()).toContain('The demo was removed');
  await expectCleanStop(server);
});

test('SIGTERM stops it cleanly while its history is being stored', async () => {
  const { server, call } = await startDemo();
  await eventually(async () => (await call('events', { from: '2020-01-01T00:00:00Z' })).events.length).toBeGreaterThan(
    0,
  );
  await expectCleanStop(server);
});
