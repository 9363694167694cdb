import { expect, type Page } from '@playwright/test';
import { DAY, iso } from '../../lib/core/time';
import { NEW_RELEASE, OLD_RELEASE } from '../../lib/server/demo/cast';
import { CLEAN_STOP, startDemo } from '../server/demo/running-demo';
import { demoLink } from '../support/server';
import { button, headline, lookAgain, setUpAdmin } from './console';
import { test } from './site';

const FLAPPING = 'triage-12';

// The only place where the whole demo is made, since that takes a while. On the embedded database, as people run it.
test.describe.configure({ mode: 'serial' });

let demo: Awaited<ReturnType<typeof startDemo>>;
let from: string;
let link: string;

test.beforeAll(async () => {
  from = new Date().toISOString();
  demo = await startDemo({ DATABASE_URL: '' });
  link = await demoLink(demo.server);
});
test.afterAll(() => demo?.server.stop('SIGKILL'));

async function signIn(page: Page) {
  const data = { email: 'admin@example.com', password: 'a long enough password' };
  await expect(await page.request.post(`${demo.server.url}/api/auth/sign-in`, { data })).toBeOK();
}

test('its history tells the whole story', async () => {
  const { call } = demo;
  const gaveUp = (await call('agents', { flag: 'gave_up' })).agents;
  expect(gaveUp.length).toBeGreaterThan(3);
  expect(gaveUp).toMatchObject(gaveUp.map(() => ({ state: 'stuck', http_status: 429, release: OLD_RELEASE })));
  expect((await call('agents')).agents[0]).toMatchObject({ http_status: 401, flags: ['not_retrying'] });

  expect((await call('groups')).groups).toMatchObject([
    { name: 'adapters', owner: 'automation' },
    { name: 'crawlers', kind: 'pool', status: 'ok', counts: { online: 8, away: 3, stopped: 8 } },
    { name: 'hourly-backup', kind: 'scheduled', counts: { missing: 0, failed: 0 } },
    { name: 'laptops', kind: 'laptops', counts: { online: 3, away: 3 } },
    { name: 'payments', counts: { online: 1, stalled: 1, failed: 1, missing: 1 } },
  ]);

  const retried = async (release: string) =>
    (await call('recovery', { from: iso(Date.now() - 7 * DAY), release })).totals.session_opens.retried;
  expect(await retried(OLD_RELEASE)).toBe(0);
  expect(await retried(NEW_RELEASE)).toBeGreaterThan(100);
});

test('supervisors take over from the history with no outage', async () => {
  const { call } = demo;
  const rejoins = async () => (await call('events', { event: 'reconnect', from })).events;
  await expect.poll(async () => (await rejoins()).length, { timeout: 60_000 }).toBeGreaterThan(15);

  for (const { workspace_id, agent_id, instance_id, generation } of (await rejoins()).slice(0, 5)) {
    const [last] = (await call('events', { workspace_id, agent_id, event: 'heartbeat', to: from, limit: '1' })).events;
    expect(instance_id).toBe(last.instance_id);
    expect(generation).toBeGreaterThan(last.generation);
  }
  expect((await call('outages', { from })).outages.filter(({ agent_id }) => agent_id !== FLAPPING)).toEqual([]);
  const incidents = async () =>
    (await call('incidents', { status: 'open' })).incidents
      .filter(({ kind }) => kind === 'agents')
      .sort((a, b) => b.size - a.size);
  await expect.poll(incidents).toMatchObject([
    { owner: 'automation', title: expect.stringContaining('went offline') },
    { owner: 'billing', title: '3 of 4 agents went offline' },
  ]);
  const { counts } = await call('agents');
  expect(counts).toMatchObject({ silent: 1, failed: 1, stalled: 1, missing: 1, away: 6, unknown: 0 });
  expect(counts.stuck).toBe((await call('agents', { flag: 'gave_up' })).total + 1);
  expect((await call('agents', { flag: 'flapping' })).agents).toMatchObject([{ agent_id: FLAPPING }]);
});

test('the demo link signs in to the demo alone, and the set-up link still works', async ({ page, request }) => {
  const { server } = demo;
  expect((await request.get(link)).status()).toBe(200);
  for (let visit = 0; visit < 2; visit++) {
    await page.goto(link, { waitUntil: 'commit' });
    await expect(page).toHaveURL(`${server.url}/?env=demo`);
  }
  expect((await page.request.get(`${server.url}/api/v1/agents?env=demo`)).status()).toBe(200);
  expect((await page.request.get(`${server.url}/api/v1/agents`)).status()).toBe(403);
  await page.goto(`${server.url}/settings`);
  await expect(page.getByText('Only an admin can manage keys')).toBeVisible();

  await setUpAdmin(page, server);
  await expect(button(page, 'Account: admin@example.com')).toBeVisible();
});

test('the review’s figures lead to rows that add up, and an incident gives a write-up', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await signIn(page);
  const review = `${demo.server.url}/review?env=demo&tz=UTC`;
  const table = (name: string) => page.getByRole('table', { name, exact: true });
  const lost = (name: string) =>
    table(name)
      .locator('data')
      .evaluateAll((cells) => cells.map((cell) => Number(cell.getAttribute('value'))));
  const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
  await page.goto(review);
  await page.getByRole('group', { name: 'Period' }).getByText('Last week').click();
  await expect(page).toHaveURL(/week=\d{4}-/);

  // The week of the first storm.
  await page.goto(`${review}&week=${iso(Date.parse(from) - 4.3 * DAY + 30_000).slice(0, 10)}`);
  for (const by of ['cause', 'incident', 'release', 'agent']) {
    await expect(table(`Time lost by ${by}`)).toBeVisible();
    const rows = await lost(`Time lost by ${by}`);
    expect(total(rows.slice(0, -1))).toBe(rows.at(-1));
  }
  await expect(table('Pages and response by owner')).toContainText(/automation.* acknowledged.* recovered/);
  const storm = table('Time lost by incident').getByRole('row', { name: /#\d+ [3-9]\d of \d+ agents/ });
  const ms = Number(await storm.first().locator('data').getAttribute('value'));
  await storm.first().getByRole('link', { name: /lost:/ }).click();
  await expect.poll(async () => total(await lost('Down time'))).toBe(ms);

  await page.goBack();
  await storm.first().getByRole('link').first().click();
  await button(page, 'Copy as Markdown').click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^# Incident.*Paged `Demo pager`.*in workspace support.*server restarted.*`adapters` \| 99%/s);
});

test('removing the demo ends its fleet for good', async ({ page }) => {
  const { server, call } = demo;
  await signIn(page);
  await page.goto(`${server.url}/?env=demo`);
  await expect(page.getByText('This fleet is simulated.')).toBeVisible();
  await expect(headline(page)).toHaveText(/offline/);

  // What a restart without the simulation leaves.
  await page.route('**/api/v1/agents?*', async (route) => {
    const json = await (await route.fetch()).json();
    const counts = { ...json.counts, online: 0, silent: json.counts.silent + json.counts.online };
    await route.fulfill({ json: { ...json, counts } });
  });
  await lookAgain(page);
  await expect(headline(page)).toHaveText('The demo’s simulation is not running');
  await page.unrouteAll({ behavior: 'ignoreErrors' });

  await button(page, 'Remove the demo').click();
  await button(page, 'Cancel').click();
  expect((await call('agents')).total).toBeGreaterThan(0);
  await button(page, 'Remove the demo').click();
  await button(page, 'Remove').click();
  await expect(page).toHaveURL(`${server.url}/`);
  // Its fleet finds out at its next report, which must not bring anything back.
  await server.waitFor(/The demo was removed/);
  const week = { from: iso(Date.now() - 7 * DAY) };
  expect(await call('agents')).toMatchObject({ agents: [] });
  expect(await call('groups')).toMatchObject({ groups: [] });
  expect(await call('events', week)).toMatchObject({ events: [] });
  expect(await call('outages', week)).toMatchObject({ outages: [] });
  expect((await call('recovery', week)).totals.operations.total).toBe(0);
  expect(await server.stop()).toBe(0);
  // Until then a slow machine may make a send time out, which is only a warning: it is sent again.
  const [before, after] = server.output().split('The demo was removed');
  expect(before).not.toMatch(/"level":"error"|"kind":"(rejected|dropped)"/);
  expect(after).toMatch(CLEAN_STOP);
});
