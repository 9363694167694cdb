import { readFileSync } from 'node:fs';
import { type BrowserContext, expect, type Page } from '@playwright/test';
import { expectFits, expectNoViolations } from './accessible';
import { lookAgain, pick } from './console';
import { openSite, type Site, test } from './site';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
// The start of a whole hour, three to four hours ago.
const T = Math.floor(Date.now() / HOUR) * HOUR - 3 * HOUR;
const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

let site: Site;
let context: BrowserContext;
let page: Page;
const faults: string[] = [];

/** Drops at T plus a minute; `last` changes the signal that ends it, `afterMs` later. */
function outage(agent_id: string, release: string, afterMs?: number, last: object = {}) {
  const agent = { workspace_id: 'ws_a', agent_id, instance_id: 'first', interval_ms: 24 * HOUR, release };
  return [
    { ...agent, event: 'heartbeat', time: T },
    { ...agent, event: 'reconnect', outcome: 'failed', http_status: 429, time: T + MINUTE },
    ...(afterMs ? [{ ...agent, event: 'heartbeat', time: T + MINUTE + afterMs, ...last }] : []),
  ];
}

const repeat = (count: number, event: object, from = T) =>
  Array.from({ length: count }, (_, at) => ({ workspace_id: 'ws_b', time: from + at, ...event }));
const open = (attempts: number, recovered: boolean) => ({ event: 'document_session_open_retry', attempts, recovered });
const operation = (outcome: string) => ({ event: 'workspace_operation', operation: 'edit', outcome });

const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
const link = (name: string) => page.getByRole('link', { name, exact: true });
const figure = (name: string) => page.getByRole('figure', { name, exact: true });
const outageRows = () => page.getByRole('table', { name: 'Outages', exact: true }).locator('tbody tr');
const eventRows = () => page.getByRole('list', { name: 'Events', exact: true }).getByRole('listitem');
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
const visit = (path: string) => page.goto(site.at(path));

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ shared, browser }) => {
  context = await browser.newContext({ timezoneId: 'UTC', permissions: ['clipboard-read', 'clipboard-write'] });
  site = await openSite(shared, context);
  await site.post(
    ...outage('quick', 'v1', 20_000),
    ...outage('slow', 'v1', 4 * MINUTE),
    ...outage('slower', 'v2', 20 * MINUTE),
    ...outage('restarted', 'v2', 30_000, { instance_id: 'second' }),
    ...outage('stuck', 'v2'),
    ...repeat(3, open(2, true)),
    ...repeat(1, open(3, false)),
    ...repeat(120, operation('success')),
    ...repeat(2, operation('error')),
    ...repeat(20, operation('error'), T - 24 * HOUR),
  );
  page = await context.newPage();
  page.on('pageerror', (error) => faults.push(error.message));
});

test.afterEach(() => expect(faults).toEqual([]));

test.afterAll(() => context?.close());

test('the figures, the table view and the export agree with the API', async () => {
  await visit('/recovery');
  const { outages, session_opens, operations } = (await site.api('GET', 'recovery')).totals;
  expect(outages).toMatchObject({ total: 5, recovered: 3, restarted: 1, open: 1 });
  for (const name of [
    '5 outages across 5 agents',
    '3 recovered outages',
    '1 restarted outage',
    '1 still open outage',
  ]) {
    await expect(link(name)).toBeVisible();
  }
  const rates = {
    'Outages that recovered': outages.rate,
    'Retried session opens that recovered': session_opens.rate,
    'Operations that succeeded': operations.rate,
  };
  const percent = (share: number) => `${Number((share * 100).toFixed(1))}%`;
  for (const [name, { k, n, value, adjusted }] of Object.entries(rates)) {
    await expect(figure(name)).toContainText(`${percent(value)} ${k} of ${n}`);
    await expect(figure(name)).toContainText(`${percent(adjusted.low)} to ${percent(adjusted.high)}`);
  }
  await expect(figure('Operations that succeeded')).toContainText('Better');
  await expect(figure('Outages that recovered')).toContainText('Nothing to compare');
  await expect(page.getByRole('table', { name: 'Recovery by attempt' })).toContainText('3 of 4');
  await expect(page.getByRole('img', { name: /^Outages that recovered/ }).locator('circle')).toHaveCount(1);

  await button('Table view: Outages that recovered').click();
  const table = page.getByRole('table', { name: 'Outages that recovered' });
  await expect(table.getByRole('link')).toHaveText(['5']);
  await expect(table.getByRole('cell', { name: 'no data' }).first()).toBeVisible();
  await expectNoViolations(page);

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export CSV').click()]);
  const [header, ...rows] = readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\r\n')
    .map((row) => row.split(','));
  const total = (name: string) => rows.reduce((sum, row) => sum + Number(row[header.indexOf(name)]), 0);
  expect(['outages_recovered', 'within_300s_k', 'operations_total'].map(total)).toEqual([3, 2, operations.total]);
});

test('figures and bars lead to the rows behind them, under the same filters', async () => {
  await visit('/recovery?release=v2&range=6h');
  await link('1 recovered outage').click();
  await expect(outageRows()).toHaveText([/slower.*Recovered.*20 min.*HTTP 429/]);
  await expect(button('Range: Last 6 hours')).toBeVisible();

  await visit('/recovery?owner=nobody');
  await expect(page.getByText('No outage began, so')).toBeVisible();
  await expect(link('3 recovered outages')).toBeHidden();
  await visit('/recovery?no_group=true');
  await link('3 recovered outages').click();
  await expect(page).toHaveURL(/outages.*no_group=true/);

  await visit('/recovery');
  await figure('This period').getByRole('link', { name: '1 still open' }).click();
  await expect(outageRows()).toHaveText([/stuck.*Still open/]);

  await page.goBack();
  await page.locator('[data-series="Restarted"]').hover();
  await expect(page.locator('.recharts-tooltip-wrapper').first()).toContainText(/Restarted1\s*of 5/);
  await page.locator('[data-series="Restarted"]').click();
  await expect(outageRows()).toHaveText([/restarted.*Restarted/]);
  expect(new URL(page.url()).searchParams.get('from')).toBe(new Date(T).toISOString());

  await page.goBack();
  await link('2 operations with outcome error').click();
  await expect(eventRows()).toHaveCount(2);
});

test('range, zone, workspace and release survive a reload, and a pinned link fixes the times', async () => {
  await visit('/recovery');
  await expect(link('3 recovered outages')).toBeVisible();
  await button(/^Range: /).click();
  await expectNoViolations(page);
  await button('Last 7 days').click();
  await pick(page, 'Time zone', 'Asia/Tokyo');
  await pick(page, 'Workspace', 'ws_a');
  await pick(page, 'Release', 'v1');
  await expect(page).toHaveURL(/release=v1/);
  await page.reload();
  for (const name of ['Range: Last 7 days', 'Time zone: Asia/Tokyo', 'Workspace: ws_a', 'Release: v1']) {
    await expect(button(name)).toBeVisible();
  }
  await expect(link('2 outages across 2 agents')).toBeVisible();
  await expect(figure('Operations that succeeded')).toContainText('Not exercised');

  await button('Copy pinned link').click();
  await expect.poll(clipboard).toContain('from=');
  const pinned = new URL(await clipboard());
  expect([...pinned.searchParams.keys()].sort()).toEqual(['env', 'from', 'release', 'to', 'tz', 'workspace_id']);
  await page.goto(pinned.href);
  await expect(link('2 outages across 2 agents')).toBeVisible();

  await button(/^Range: /).click();
  const inTokyo = (time: number) => new Date(time + 9 * HOUR).toISOString().slice(0, 16);
  await page.getByLabel('From', { exact: true }).fill(inTokyo(T + 2 * MINUTE));
  await button('Apply').click();
  await expect(link('0 outages across 0 agents')).toBeVisible();
  await expect(page).toHaveURL((url) => url.searchParams.get('from') === new Date(T + 2 * MINUTE).toISOString());
});

test('a bad value in the URL is named, and one click fixes it', async () => {
  await visit('/recovery?from=yesterday&tz=Mars/Olympus&bucket=year&workspace_id=gone');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/“yesterday”.*“Mars\/Olympus”.*“year”/);
  await button('Use the default instead').click();
  await expect(button('Workspace: gone')).toBeVisible();
  await expect(link('0 outages across 0 agents')).toBeVisible();

  await visit('/recovery?range=30d&bucket=minute');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('choose a longer bucket');
});

test('a new event shows live, its markup stays text, and rows hold still for a reader', async () => {
  const beat = (reason: string) => ({ event: 'heartbeat', workspace_id: 'ws_live', agent_id: 'a', ok: false, reason });
  await visit('/events?workspace_id=ws_live');
  await page.mouse.move(0, 0);
  await expect(page.getByText('No events match')).toBeVisible();
  const extra = { nested: [1, { deep: null }], [MARKUP]: false };
  await site.post({ ...beat(MARKUP), extra });
  await expect(eventRows()).toHaveCount(1);
  await expect(eventRows()).toContainText(MARKUP);

  await eventRows().getByRole('button').click();
  await expect(eventRows()).toContainText('"deep": null');
  await expect(eventRows().locator('img, b')).toHaveCount(0);
  await button('Copy as JSON').click();
  await expect.poll(clipboard).toContain('"extra"');
  expect(JSON.parse(await clipboard())).toMatchObject({ reason: MARKUP, extra });
  await page.mouse.move(0, 0);
  await site.post(beat('while open'));
  await lookAgain(page);
  await expect(button('Show 1 new')).toBeVisible();
  await expect(eventRows()).toHaveCount(1);
  await expectNoViolations(page);
  await button('Show 1 new').click();
  await expect(eventRows()).toHaveCount(2);

  await eventRows().first().hover();
  await site.post(beat('under the pointer'));
  await lookAgain(page);
  await expect(button('Show 1 new')).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(eventRows()).toHaveCount(3);

  await button('Pause').click();
  await site.post(beat('while paused'));
  await lookAgain(page);
  await expect(button('Show 1 new')).toBeVisible();
  await button('Resume').click();
  await expect(eventRows()).toHaveCount(4);

  await page.getByRole('searchbox', { name: 'Search any field' }).fill('pointer');
  await expect(eventRows()).toHaveText([/under the pointer/]);
});

test('older pages follow on with no row lost or repeated, on a phone too', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit('/events?event=workspace_operation');
  await expect(eventRows()).toHaveCount(100);
  await button('Load older events').click();
  await expect(eventRows()).toHaveCount(122);
  await expect(page.getByText('122 events in total.')).toBeVisible();
  await expectFits(page);
});

test('a search that pauses does not say that nothing matches, and goes on when asked', async () => {
  // Only a very large search pauses by itself.
  const paused = { events: [], next_cursor: `${Date.now()}_-1`, searched_to: new Date().toISOString() };
  await page.route(/api\/v1\/events\?(?!.*cursor)/, (route) => route.fulfill({ json: paused }));
  await visit('/events?q=pointer');
  await expect(page.getByText('Earlier events are not searched yet')).toBeVisible();
  await expect(page.getByText('No events match')).toBeHidden();
  await expectNoViolations(page);
  await button('Search further back').click();
  await expect(eventRows()).toHaveText([/under the pointer/]);
  await page.unrouteAll();
});
