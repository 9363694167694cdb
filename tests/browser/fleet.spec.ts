import { exec } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, type Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../lib/core/time';
import { INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { expectAccessible, expectFits } from './accessible';
import { agentRows, button, headline, lookAgain, pick, setUpAdmin } from './console';
import { test } from './site';

const MARKUP = '<img src=x onerror="document.title=1"> & <b>co</b>/?#';
const OFFLINE = '2 of 63 agents are offline';

test.describe.configure({ mode: 'serial' });

let server: Rollcall;
let page: Page;
const crashes: Error[] = [];

async function report(...events: object[]) {
  const response = await fetch(`${server.url}/api/v1/events`, {
    method: 'POST',
    headers: { authorization: `Bearer ${INGEST_KEY}` },
    body: JSON.stringify(
      events.map((event) => ({ event: 'heartbeat', workspace_id: 'docs', interval_ms: HOUR, ...event })),
    ),
  });
  expect(await response.json()).toMatchObject({ accepted: events.length });
  await lookAgain(page);
}

const gaveUp = (agent_id: string) => ({ event: 'reconnect', outcome: 'gave_up', http_status: 429, agent_id });
const row = (name: string) => agentRows(page).filter({ hasText: name });
const count = (state: string) =>
  page.getByRole('group', { name: 'Filter by state' }).getByRole('button', { name: state });
const staleWarning = () => page.getByRole('alert').filter({ hasText: 'This page is out of date' });

test.beforeAll(async ({ browser }) => {
  server = await startRollcall({ env: { ROLLCALL_INGEST_KEY: INGEST_KEY } });
  page = await (
    await browser.newContext({ timezoneId: 'Asia/Tokyo', permissions: ['clipboard-read', 'clipboard-write'] })
  ).newPage();
  page.on('pageerror', (error) => crashes.push(error));
  await setUpAdmin(page, server);
});

test.afterEach(() => expect(crashes).toEqual([]));

test.afterAll(async () => {
  await page?.context().close();
  await server?.stop('SIGKILL');
});

test('a Worker event is shown on the empty screen, and is no sign that agents are well', async () => {
  await expect(page.getByText('Waiting for the first event')).toBeVisible();
  await expectAccessible(page);
  await report({ event: 'workspace_operation', operation: 'edit', outcome: 'success' });
  await expect(page.getByText('Operation received')).toBeVisible();
  await expect(headline(page)).toHaveText('No agent has reported yet');
});

test('the empty screen’s curl line works in a shell, in the environment on show', async () => {
  await page.goto(`${server.url}/?env=staging`);
  await button(page, 'Create a key and fill it in').click();
  await expect(page.getByText('The line now contains a new ingest key')).toBeVisible();
  await button(page, 'Copy the command').click();
  const { stdout } = await promisify(exec)(await page.evaluate(() => navigator.clipboard.readText()));
  expect(JSON.parse(stdout)).toMatchObject({ accepted: 1 });
  await expect(page.getByText('Heartbeat received')).toBeVisible();
  await lookAgain(page);
  await expect(row('my-first-agent')).toContainText('Online');
  const { keys } = await (await page.request.get(`${server.url}/api/v1/keys`)).json();
  expect(keys.filter((key) => key.source === 'created')).toHaveLength(1);
});

test('an agent that was never accepted is not all well', async () => {
  await report({ agent_id: 'newcomer', ok: false });
  await page.getByLabel('Environment').selectOption('production');
  await expect(headline(page)).toHaveText('No agent is offline, but some are unstable');
  await page.getByRole('link', { name: 'Show “Never joined”' }).click();
  await expect(page.getByRole('combobox', { name: 'Flag' })).toHaveValue('never_joined');
  await expect(row('newcomer')).toContainText('Never joined');
  await button(page, 'Clear filters').click();
});

test('broken agents come first, and the list pages, searches and filters', async () => {
  const healthy = Array.from({ length: 60 }, (_, n) => ({
    agent_id: `writer-${n}`,
    host: `box-${n % 3}`,
    release: n < 5 ? '1.9' : '1.8',
  }));
  const dead = { agent_id: 'sleeper', interval_ms: MINUTE, time: Date.now() - 30 * HOUR };
  await report(...healthy, dead, { ...gaveUp(MARKUP), host: 'box-0' });
  await expect(headline(page)).toHaveText(OFFLINE);
  await expect(agentRows(page).nth(0)).toContainText('Running but offline');
  await expect(agentRows(page).nth(1)).toContainText('Silent');
  await expect(agentRows(page)).toHaveCount(50);
  await button(page, 'Next').click();
  await expect(agentRows(page)).toHaveCount(13);

  await page.getByLabel('Search agents').fill('writer-1');
  await expect(agentRows(page)).toHaveCount(11);
  await expect(page).toHaveURL(/q=writer-1/);
  await page.reload();
  await pick(page, 'Release', '1.9');
  await expect(agentRows(page)).toHaveCount(1);
  await expect(headline(page)).toHaveText(OFFLINE);
  await count('Silent').click();
  await expect(page.getByText('No agent matches these filters')).toBeVisible();
  await button(page, 'Clear filters').click();
  await expect(agentRows(page)).toHaveCount(50);
});

test('copy and export hold every match, not one page', async () => {
  await page.goto(`${server.url}/?release=1.8`);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect(csv.match(/writer-\d+/g)).toHaveLength(55);
  await button(page, 'Copy CSV').click();
  await expect
    .poll(async () => (await page.evaluate(() => navigator.clipboard.readText())).match(/writer-\d+/g))
    .toHaveLength(55);
});

test('markup in a name stays text, and a long one fits a phone', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${server.url}/?state=stuck,silent`);
  await expect(agentRows(page)).toHaveCount(2);
  await expectFits(page);
  await page.getByRole('link', { name: MARKUP }).click();
  await expect(headline(page)).toHaveText(MARKUP);
  await expect(page.getByRole('region', { name: 'Other agents on this host' })).toContainText('writer-0');
  await expect(page.locator('main img, main b')).toHaveCount(0);
  await expectFits(page);
  await page.goBack();
  await page.setViewportSize({ width: 1280, height: 800 });
});

test('retiring can be undone from the toast and from the agent’s page', async () => {
  await row('sleeper').getByRole('checkbox').check();
  await row(MARKUP).getByRole('checkbox').check();
  await button(page, 'Retire').click();
  await expect(count('Retired')).toHaveText('Retired 2');
  await button(page, 'Undo').click();
  await expect(count('Retired')).toBeHidden();

  await page.getByRole('link', { name: 'sleeper' }).click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('Silent');
  await button(page, 'Retire').click();
  await expect(verdict).toContainText('Retired');
  await button(page, 'Restore').click();
  await expect(verdict).toContainText('Silent');
});

test('the list starts in the upper part of a laptop’s screen, and Back returns to the same page of it', async () => {
  await page.setViewportSize({ width: 1366, height: 768 });
  await page.goto(server.url);
  await expect(agentRows(page)).toHaveCount(50);
  expect((await agentRows(page).first().boundingBox()).y).toBeLessThan(450);
  await button(page, 'Next').click();
  await expect(page.getByText('51–63 of 63')).toBeVisible();
  await agentRows(page).first().getByRole('link').first().click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toBeVisible();
  await page.goBack();
  await expect(page.getByText('51–63 of 63')).toBeVisible();
});

test('on a phone a whole page can be selected, and the footer stays true after a bulk action', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  const selectAll = page.getByRole('checkbox', { name: 'Select all on this page' });
  const retireAndUndo = async (footer: string) => {
    await button(page, 'Retire').click();
    await expect(page.getByText(footer)).toBeVisible();
    await expect(button(page, 'Previous')).toBeDisabled();
    await expect(count('Retired')).toHaveText(/^Retired [1-9]/);
    await button(page, 'Undo').click();
    await expect(count('Retired')).toBeHidden();
  };
  await selectAll.check();
  await retireAndUndo('1–50 of 50');

  await selectAll.check();
  await button(page, 'Next').click();
  await expect(page.getByText('51–63 of 63')).toBeVisible();
  await retireAndUndo('1–13 of 13');
  await page.setViewportSize({ width: 1280, height: 800 });
});

test('a stopped agent is left out of the list until it is asked for', async () => {
  await report({ agent_id: 'leaver', stopping: true, labels: { tier: 'spot' }, service: 'batch' });
  await page.goto(server.url);
  await expect(page.getByText('Not listed: 1 stopped.')).toBeVisible();
  await expect(page.getByText('1–50 of 63')).toBeVisible();
  await button(page, 'Show all').click();
  await expect(page.getByText('1–50 of 64')).toBeVisible();
  for (const [filter, value] of [
    ['Label', 'tier=spot'],
    ['Service', 'batch'],
  ]) {
    await button(page, 'Clear filters').click();
    await pick(page, filter, value);
    await expect(agentRows(page)).toHaveText([/leaver/]);
  }
});

test('rows keep their places under the pointer, and are sorted when it leaves', async () => {
  await page.goto(`${server.url}/?release=1.9`);
  await expect(agentRows(page)).toHaveCount(5);
  const last = await agentRows(page).last().getByRole('link').innerText();
  await agentRows(page).first().hover();
  await report({ ...gaveUp(last), release: '1.9' });
  await expect(agentRows(page).last()).toContainText('Running but offline');
  await page.mouse.move(0, 0);
  await expect(agentRows(page).first()).toContainText(last);
});

test('“Still open” lists an outage from before the range, with its events, and a held row sees its end', async () => {
  const outage = page.getByRole('row').filter({ hasText: 'sleeper' });
  await page.goto(`${server.url}/outages?ending=open&began=in_range`);
  await expect(page.getByRole('link', { name: MARKUP })).toBeVisible();
  await expect(outage).toHaveCount(0);
  await button(page, 'Remove the filter Began: in this range').click();
  await outage.getByRole('link', { name: 'Events' }).click();
  await expect(page.getByRole('list', { name: 'Events' })).toContainText('sleeper');

  await page.goto(`${server.url}/outages?range=7d`);
  await outage.hover();
  await report({ agent_id: 'sleeper' });
  await expect(outage).toContainText('Recovered');
  await expect(page.getByText('On hold')).toBeVisible();
  await page.goto(`${server.url}/?release=1.9`);
});

test('the theme and the zone that were chosen outlast a reload', async () => {
  for (const name of ['Dark', 'UTC']) {
    await button(page, 'Theme and time zone').click();
    await page.getByRole('menuitemradio', { name }).click();
  }
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await agentRows(page).locator('time').first().hover();
  await expect(agentRows(page).locator('time').first()).toHaveAttribute('title', / UTC$/);
  await button(page, 'Theme and time zone').click();
  await page.getByRole('menuitemradio', { name: 'System' }).click();
});

test('a server that hangs or dies is announced, and nothing stays green', async () => {
  const colour = () =>
    row('Online')
      .first()
      .locator('svg')
      .first()
      .evaluate((icon) => getComputedStyle(icon).color);
  const green = await colour();
  server.child.kill('SIGSTOP');
  await lookAgain(page);
  await expect(staleWarning()).toContainText('not answering');
  server.child.kill('SIGCONT');
  await expect(staleWarning()).toBeHidden();

  await server.stop('SIGKILL');
  await lookAgain(page);
  await expect(staleWarning()).toContainText('cannot be reached');
  await expect(headline(page)).toHaveText('The fleet’s status is unknown');
  await expect(page).toHaveTitle(/^Out of date/);
  expect(await colour()).not.toBe(green);
  await expectAccessible(page);
});
