import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../lib/core/time';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { expectAccessible } from './accessible';
import { agentRows, button, headline, lookAgain, setUpAdmin } from './console';
import { test } from './site';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

test.describe.configure({ mode: 'serial' });

let server: Rollcall;
let page: Page;
const crashes: Error[] = [];
const brokenReceiver = createServer((_, response) => response.writeHead(503).end());

const region = (name: string) => page.getByRole('region', { name, exact: true });

async function post(path: string, key: string, body: unknown) {
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  expect(response.ok, await response.text()).toBe(true);
}

/** The first 400 go offline: 390 of the 410 on release 1.8, and 10 others. */
const fleet = Array.from({ length: 2000 }, (_, n) => ({
  agent_id: n === 0 ? MARKUP : `agent-${n}`,
  workspace_id: `team-${n % 4}`,
  host: `box-${n % 25}`,
  release: n < 390 || n >= 1980 ? '1.8' : '1.7',
  labels: { os: 'linux' },
  interval_ms: 2 * MINUTE,
}));

/** An agent's events go in one request, or its past alone would read as imported history. */
async function report(agents: object[], ...story: object[]) {
  for (let start = 0; start < agents.length; start += 200) {
    const events = agents.slice(start, start + 200).flatMap((agent) => story.map((event) => ({ ...agent, ...event })));
    await post('events', INGEST_KEY, events);
  }
}

test.beforeAll(async ({ browser }) => {
  await once(brokenReceiver.listen(0, '127.0.0.1'), 'listening');
  server = await startRollcall({
    env: { ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY, ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: '1' },
  });
  const context = await browser.newContext({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    timezoneId: 'Asia/Tokyo',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page = await context.newPage();
  page.on('pageerror', (error) => crashes.push(error));
  await setUpAdmin(page, server);

  const url = `http://127.0.0.1:${(brokenReceiver.address() as AddressInfo).port}`;
  await post('channels', ADMIN_KEY, { kind: 'webhook', name: 'Night pager', url, group_wait_s: 0 });
  const now = Date.now();
  const failed = { event: 'reconnect', outcome: 'failed' };
  const before = [
    { event: 'heartbeat', time: now - 12 * MINUTE },
    { ...failed, http_status: 503, time: now - 10 * MINUTE },
  ];
  await report(fleet.slice(400), { event: 'heartbeat' });
  await report(fleet.slice(40, 400), ...before, { ...failed, http_status: 429 });
  await report(fleet.slice(0, 40), ...before, { ...failed, outcome: 'gave_up', http_status: 429 });
  await expect
    .poll(async () => (await (await page.request.get(`${server.url}/api/v1/incidents`)).json()).incidents)
    .toMatchObject([{ size: 400 }]);
});

test.afterEach(() => expect(crashes).toEqual([]));

test.afterAll(async () => {
  await page?.context().close();
  await server?.stop('SIGKILL');
  brokenReceiver.close();
});

test('the incident heads the fleet and marks its charts, and a failing channel shows in the header', async () => {
  const health = async () => (await page.request.get(`${server.url}/api/v1/channels/health`)).json();
  await expect.poll(async () => (await health()).failing).toHaveLength(1);
  await page.reload();
  await expect(region('Open incidents')).toContainText('400 of 2,000 agents went offline');
  await expect(page.getByRole('link', { name: 'Incidents 1 open' })).toBeVisible();
  await expect(region('Failing channels')).toContainText('Night pager');
  await expect(agentRows(page).first()).toBeInViewport();
  await expect(page.locator('[data-incident]')).toHaveCount(2);
  await region('Open incidents').getByRole('link').tap();
  await expect(headline(page)).toHaveText('400 of 2,000 agents went offline');
});

test('its page answers the six questions in order, with Acknowledge in reach', async () => {
  const answers = {
    'How bad is it?': /400 of 2,000 agents offline: 40 gave up, 360 retrying\. .*HTTP 429/,
    'Is it real?': /Yes\..*Observing.*1,600 of 1,600/,
    'What do they share?': '390 of 410 on release 1.8; 10 of 1,590 elsewhere',
    'What came first?': /First reasons\s*HTTP 503\s*400 agents.*Latest reasons\s*HTTP 429\s*400 agents/,
    'Is it recovering?': /No\. No reconnects or disconnects in the last \d min\./,
    'Which agents need action?': /40 agents need a restart.*gave up.*360 agents: Wait\. Do not restart/,
  };
  for (const [question, answer] of Object.entries(answers)) await expect(region(question)).toContainText(answer);
  const headings = await page.getByRole('heading', { level: 2 }).allInnerTexts();
  expect(headings.slice(0, 6)).toEqual(Object.keys(answers));
  await expect(region('What do they share?')).not.toContainText('linux');
  await expect(region('Who was notified?')).toContainText(/Night pager\s*Retrying/);
  await expect(button(page, 'Acknowledge')).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
});

test('one tap copies every agent that gave up with its host, and none that still retries', async () => {
  await button(page, 'Copy 40 agents to restart').tap();
  await expect(region('Which agents need action?')).toContainText('Copied');
  const lines = (await page.evaluate(() => navigator.clipboard.readText())).trim().split('\n');
  expect(lines).toHaveLength(41);
  for (const { workspace_id, agent_id, host } of fleet.slice(1, 40))
    expect(lines).toContainEqual(expect.stringContaining(`${workspace_id},${agent_id},${host},1.8,gave_up`));
});

test('an acknowledgement and a note are logged, and markup stays text', async () => {
  await expect(button(page, 'Acknowledge')).toBeInViewport({ ratio: 1 });
  await button(page, 'Acknowledge').tap();
  await expect(region('Response')).toContainText(/Acknowledged.*admin@example\.com/);
  await page.getByRole('textbox', { name: 'Note' }).fill(`Rolling back ${MARKUP}`);
  await button(page, 'Add note').tap();
  await expect(region('Log').getByRole('listitem')).toContainText(['Opened', 'Acknowledged', `Rolling back ${MARKUP}`]);
  await expect(region('Which agents need action?').getByRole('link', { name: MARKUP })).toBeVisible();
  await expect(page.locator('main img, main b')).toHaveCount(0);
});

test('returns show as healing', async () => {
  await report(fleet.slice(300, 400), { event: 'reconnect', outcome: 'success' });
  await lookAgain(page);
  await expect(region('Is it recovering?')).toContainText(/Partly\. 100 reconnects.*100 of 400 back online/);
  await expect(region('Agents keeping this incident open')).toContainText('All 300 that are not back');
});

test('a mute shows on the agent’s page, changes no state, and can be ended', async () => {
  const dialog = page.getByRole('dialog', { name: 'Mute notifications' });
  await button(page, 'Mute').tap();
  await expect(dialog).toContainText('400 agents match');
  await dialog.getByRole('combobox', { name: 'What to mute' }).selectOption('workspace');
  await dialog.getByLabel('Workspace', { exact: true }).fill('team-0, team-1');
  await expect(dialog).toContainText('Make one mute for each');
  await dialog.getByLabel('Workspace', { exact: true }).fill('team-0 ');
  await dialog.getByRole('button', { name: 'Mute' }).tap();
  await expect(region('Who was notified?')).toContainText('1 active mute');

  await region('Which agents need action?').getByRole('link', { name: MARKUP }).tap();
  await expect(region('Was anyone notified?')).toContainText('Muted by admin@example.com');
  await expect(region('Verdict')).toContainText('Running but offline');

  await page.goto(`${server.url}/mutes`);
  await button(page, 'End now: Workspace team-0').tap();
  await expect(region('Active')).toContainText('Nothing is muted.');
});

test('a window is planned in the zone on show, and one that ends before it begins is refused', async () => {
  const dialog = page.getByRole('dialog');
  const day = new Date(Date.now() + 48 * HOUR).toISOString().slice(0, 10);
  await button(page, 'New mute').tap();
  await dialog.getByRole('combobox', { name: 'What to mute' }).selectOption('label');
  await dialog.getByLabel('Label', { exact: true }).fill('os');
  await dialog.getByLabel('Value').fill('linux');
  await dialog.getByRole('combobox', { name: 'When' }).selectOption('window');
  await dialog.getByLabel('From (').fill(`${day}T12:00`);
  await dialog.getByLabel('Until (').fill(`${day}T11:00`);
  await dialog.getByRole('button', { name: 'Mute' }).tap();
  await expect(dialog.getByRole('alert')).toContainText('after the mute begins');
  await expectAccessible(page);
  await dialog.getByLabel('Until (').fill(`${day}T13:00`);
  await dialog.getByRole('button', { name: 'Mute' }).tap();
  await expect(region('Scheduled')).toContainText('Agents with os=linux');
  const { mutes } = await (await page.request.get(`${server.url}/api/v1/mutes`)).json();
  expect(mutes).toMatchObject([{ starts_at: `${day}T03:00:00.000Z`, ends_at: `${day}T04:00:00.000Z` }]);
});

test('a weekly mute warns when no agent matches, and shows its next window', async () => {
  const dialog = page.getByRole('dialog');
  await button(page, 'New mute').tap();
  await dialog.getByLabel('Workspace', { exact: true }).fill('Team-0');
  await expect(dialog).toContainText('No agent matches');
  await dialog.getByRole('combobox', { name: 'When' }).selectOption('weekly');
  await dialog.getByLabel('Name').fill('Patch night');
  await dialog.getByLabel('Sat').check();
  await dialog.getByRole('button', { name: 'Mute' }).tap();
  await expect(region('Repeating')).toContainText(/Sat \d+ \w+, 22:00 until Sun \d+ \w+, 02:00/);
});

test('the list names the incident and its cause, and that it has paged again after the mute', async () => {
  await page.getByRole('link', { name: 'Incidents 1 open' }).tap();
  await expect(region('Open')).toContainText(/400 of 2,000 agents went offline\s*Not acknowledged.*on release 1\.8/);
});

test('an agent that crashed is among those that are not back', async () => {
  await report(fleet.slice(299, 300), { event: 'heartbeat', stopping: true, exit_code: 1 });
  await region('Open').getByRole('link', { name: '400 of 2,000 agents went offline' }).tap();
  await page.getByRole('link', { name: 'All 300 that are not back' }).tap();
  await expect(region('Agents')).toContainText('300 matching');
});

test('more agents to restart than a page can list are exported, and never polled', async () => {
  const lost = Array.from({ length: 1001 }, (_, n) => ({ agent_id: `lost-${n}`, workspace_id: 'far' }));
  await report(lost, { event: 'reconnect', outcome: 'gave_up', reason: 'certificate_expired' });
  const largest = async () =>
    (await (await page.request.get(`${server.url}/api/v1/incidents`)).json()).incidents.find(
      ({ size }) => size >= lost.length,
    );
  await expect.poll(largest).toBeDefined();
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto(`${server.url}/incident?id=${(await largest()).id}`);
  const link = page.getByRole('link', { name: /^Export 1,0\d\d agents to restart/ });
  const csv = await (await page.request.get(server.url + (await link.getAttribute('href')))).text();
  expect(csv.match(/,lost-\d+,/g)).toHaveLength(lost.length);
  expect(asked.filter((url) => url.includes('next_step'))).toEqual([]);
});
