import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { expectFits } from './accessible';
import { button } from './console';
import { expectCountsMatchRows } from './counts';
import { test } from './site';

const MINUTE = 60_000;
const T = (Math.floor(Date.now() / MINUTE) - 48 * 60) * MINUTE;
const RESET = { error_message: 'Storage caused object to be reset' };
const BUG = { error_type: 'TypeError', error_message: '<b>private is undefined' };

let serial = 0;

const operations = (count: number, release: string, outcome: string, fields = {}) =>
  Array.from({ length: count }, () => ({
    ...{ event: 'workspace_operation', workspace_id: 'ws', operation: 'edit', time: T + serial++ },
    ...{ release, outcome, ...fields },
  }));

/** Twelve outages, ten minutes apart, each ended by `instance_id`. */
const outages = (release: string, instance_id: string) =>
  Array.from({ length: 12 }, (_, n) => {
    const who = { workspace_id: 'ws', agent_id: `${release}-${n}`, release, interval_ms: 24 * 60 * MINUTE };
    const time = T + n * 10 * MINUTE;
    return [
      { ...who, event: 'heartbeat', instance_id: 'first', time: time - MINUTE },
      { ...who, event: 'reconnect', instance_id: 'first', outcome: 'failed', time },
      { ...who, event: 'heartbeat', instance_id, time: time + 20_000 },
    ];
  }).flat();

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('a lead compares two releases, and takes the result away', async ({ page, site }) => {
  const row = (name: string) => page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) });
  await page.goto(site.at('/releases'));
  await expect(page.getByText('A comparison needs two releases')).toBeVisible();

  const events = [
    ...[...operations(80, '1.0', 'success'), ...operations(20, '1.0', 'error', RESET), ...outages('1.0', 'second')],
    ...[...operations(78, '1.1', 'success'), ...operations(20, '1.1', 'rejected', RESET), ...outages('1.1', 'first')],
    ...[...operations(2, '1.1', 'error', BUG), ...operations(50, '1.2', 'success')],
  ];
  await site.post(...events);

  await test.step('it opens on the latest two, where a quiet week is no fix', async () => {
    await page.goto(site.at('/releases?a=nope'));
    await button(page, 'Compare the latest two').click();
    await expect(page.getByRole('heading', { name: '1.2 against 1.1' })).toBeVisible();
    await expect(row('Durable Object reset')).toContainText('Not exercised');
  });

  await test.step('pick two, and read the verdicts', async () => {
    await button(page, 'Baseline: 1.1').click();
    await page.getByRole('option', { name: '1.0' }).click();
    await button(page, 'Release to compare: 1.2').click();
    await page.getByPlaceholder('Find a release').fill('.1');
    await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['1.1', /not listed/]);
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(/a=1\.0&b=1\.1/);
    await expect(row('Failed operations').first()).toContainText(/20 of 100.*22 of 100.*No clear change/);
    await expect(row('Back without a restart')).toContainText(/0 of 12.*12 restarted.*12 agents, 12 bursts.*Better/);
    await expect(row('Time until half are back')).toContainText(/Never reached.*20 s/);
    await expect(page.getByRole('table', { name: 'Causes that remain' })).toContainText(BUG.error_message);
    await page.setViewportSize({ width: 390, height: 800 });
    await expectFits(page);
  });

  await test.step('Markdown, CSV and the API agree with the page', async () => {
    await button(page, 'Copy as Markdown').click();
    await expect(page.getByText('Copied')).toBeAttached();
    const note = await page.evaluate(() => navigator.clipboard.readText());
    expect(note).toMatch(/Failed operations \| 20% \(20 of 100.*22 of 100.*No clear change/);
    const query = new URL(note.match(/\(<(.*)>\)/)[1]).search;
    const served = await page.request.get(`${site.url}/api/v1/releases/compare${query}&format=markdown`);
    expect(note).toContain(await served.text());

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export CSV' }).click();
    const csv = readFileSync(await (await download).path(), 'utf8');
    expect(csv).toMatch(/failed_operations,.*1\.0,20,100,0\.2,.*1\.1,22,100,0\.22,.*no_clear_change/);
    expect(note + csv).not.toContain('private');
  });

  await test.step('a range narrows it, and figures lead to their rows', async () => {
    await button(page, 'Narrow the range').click();
    await button(page, 'Range: Last 7 days').click();
    await button(page, 'Last 24 hours').click();
    await expect(row('Back without a restart')).toContainText(/No data.*Too little data/);
    await button(page, 'Use all history').click();
    await row('Back without a restart').getByRole('link', { name: '12 restarted' }).click();
    await expect(page.getByRole('table', { name: 'Outages', exact: true }).locator('tbody tr')).toHaveCount(12);
    await page.goBack();
    await row('Durable Object reset').getByRole('link', { name: '20 rejected' }).click();
    await expect(page.getByRole('list', { name: 'Events', exact: true }).getByRole('listitem')).toHaveCount(20);
  });

  await test.step('every count leads to exactly its rows, with another service under the same names', async () => {
    const signal = { event: 'heartbeat', workspace_id: 'ws', release: '1.1', interval_ms: 24 * 60 * MINUTE };
    const mixed = (service?: string) =>
      [
        ...operations(3, '1.0', 'success'),
        ...operations(4, '1.1', 'partial', BUG),
        ...operations(5, '1.1', 'rejected', { failure_codes: ['path_not_found'] }),
        ...[true, true, false].map((recovered, n) => ({
          ...{ event: 'document_session_open_retry', workspace_id: 'ws', release: '1.1' },
          ...{ recovered, attempts: 2, time: T + n },
        })),
        { ...signal, agent_id: `gone-${service}`, stopping: true },
        // With no instance_id, and too young for "Back within 30 min".
        ...[false, false, true].map((ok, n) => ({
          ...signal,
          agent_id: `young-${service}`,
          ok,
          time: Date.now() - 10 * MINUTE + n * 1000,
        })),
      ].map((event) => ({ ...event, service }));
    await site.post(...mixed(), ...mixed('python'));
    await page.goto(site.at('/releases?no_service=true&a=1.0&b=1.1'));
    await expect(row('Back without a restart')).toContainText('1 with no instance_id');
    await expect(row('Adoption')).not.toContainText(/Better|Worse|change/);
    expect(await expectCountsMatchRows(page)).toBeGreaterThan(30);

    await page.getByLabel('Service').selectOption('python');
    await expect(page.getByRole('heading', { name: 'python: 1.1 against 1.0' })).toBeVisible();
    expect(await expectCountsMatchRows(page)).toBeGreaterThan(15);

    await page.goto(
      site.at(`/recovery?release=1.1&from=${new Date(T - 2 * MINUTE).toISOString()}&to=${new Date().toISOString()}`),
    );
    await expect(page.getByRole('figure', { name: 'Outages that recovered' })).toContainText('2 with no instance_id');
    expect(await expectCountsMatchRows(page)).toBeGreaterThan(15);
  });
});
