import { expect } from '@playwright/test';
import { type Receiver, startReceiver } from '../core/outbound/receiver';
import { expectAccessible } from './accessible';
import { button } from './console';
import { test } from './site';

let receiver: Receiver;
test.beforeAll(async () => {
  receiver = await startReceiver();
});
test.afterAll(() => receiver.close());

test('an admin adds and tests a channel, and changes a threshold', async ({ page, site }) => {
  await page.goto(site.at('/settings/channels'));
  await expect(page.getByText('No channels yet, so nobody is notified of incidents')).toBeVisible();
  await button(page, 'New channel').click();
  await page.getByLabel('Name', { exact: true }).fill('On call');
  await page.getByLabel('URL').fill(`${receiver.url}/hook`);
  await page.getByLabel('Only this environment').fill(site.env);
  await button(page, 'Add channel').click();
  await expect(page.getByRole('dialog')).toContainText('whsec_');
  await button(page, 'Done').click();

  // An edit keeps the URL, which the page is never given back.
  await button(page, 'Edit On call').click();
  await page.getByLabel('Only these workspaces').fill('docs, billing ');
  await expect(page.getByRole('dialog')).toContainText('0 agents match');
  await expect(page.getByRole('dialog')).toContainText(/no (workspace|environment) “/);
  await button(page, 'Save').click();
  await expect(page.getByText('only docs, billing')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Not covered' })).toContainText('Rollcall overloaded');
  await button(page, 'Send a test to On call').click();
  await expect(page.getByText('The test was delivered')).toBeVisible();
  expect(receiver.requests.map(({ path }) => path)).toEqual(['/hook']);
  const log = page.getByRole('region', { name: 'Delivery log' });
  await log.getByText('to On call').click();
  await expect(log.getByText('Accepted.', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Delete On call').click();
  await button(page, 'Delete channel').click();
  // Its button has gone with its row.
  await expect(page.getByRole('main')).toBeFocused();
  await expect(page.getByText('No channels yet, so nobody is notified of incidents')).toBeVisible();

  await page.goto(site.at('/settings/alerts'));
  const rule = page.getByRole('group', { name: 'Operations fail' });
  await rule.getByLabel('Threshold in percent').fill('2.5');
  await rule.getByLabel('Short window').fill('60');
  await button(page, 'Save').click();
  await expect(page.getByText('The short window must be shorter')).toBeVisible();
  await rule.getByLabel('Short window').fill('10');
  await page.getByLabel('A sender stops sending').getByRole('checkbox').uncheck();
  await button(page, 'Save').click();
  await expect(page.getByText('Saved the alert rules.', { exact: true })).toBeVisible();
  await page.reload();
  await expect(rule.getByLabel('Threshold in percent')).toHaveValue('2.5');
  await expect(page.getByRole('checkbox', { name: 'A sender stops sending' })).not.toBeChecked();
});

test('a chat channel’s digest is previewed, sent now and scheduled', async ({ page, site }) => {
  const channel = { kind: 'slack', name: 'Leads', url: `${receiver.url}/chat`, environment: site.env };
  const { id } = await site.api('POST', 'channels', channel);
  await page.goto(site.at('/settings/channels'));
  await button(page, 'Weekly digest to Leads').click();
  await page.getByRole('combobox', { name: 'Time zone' }).fill('Asia/Tokyo');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('in the time zone Asia/Tokyo');
  await button(page, 'Send now').click();
  await expect.poll(() => String(receiver.requests.find(({ path }) => path === '/chat')?.body)).toContain('Asia/Tokyo');
  await expectAccessible(page);
  await page.getByRole('combobox', { name: 'Day' }).selectOption('Friday');
  await button(page, 'Save').click();
  await expect(page.getByText('digest on Fridays at 09:00 (Asia/Tokyo)')).toBeVisible();
  await site.api('DELETE', `channels/${id}`);
});

test('a dialog keeps what was typed and the secret that it shows, and errors use its labels', async ({
  page,
  site,
}) => {
  const dialog = page.getByRole('dialog');
  async function tryToDismiss(hint: string) {
    await page.mouse.click(5, 5);
    await page.keyboard.press('Escape');
    await expect(dialog.getByRole('status').filter({ hasText: hint })).toBeVisible();
  }
  await page.goto(site.at('/settings/channels'));
  await button(page, 'New channel').dblclick({ delay: 100 });
  await dialog.getByLabel('Kind').selectOption('email');
  await dialog.locator('[name=name]').fill('Twice');
  await dialog.locator('[name=to]').fill('oncall@example.com\nnobody');
  await dialog.getByLabel('From').fill('rollcall@example.com');
  await dialog.getByLabel('SMTP host').fill('127.0.0.1');
  await button(page, 'Add channel').click();
  await expect(dialog.getByRole('alert')).toHaveText(/^To, entry 2: /);
  await tryToDismiss('What you entered is not saved');
  await expect(dialog.locator('[name=name]')).toHaveValue('Twice');

  await dialog.getByLabel('Kind').selectOption('webhook');
  await dialog.locator('[name=url]').fill(site.url);
  await dialog.getByLabel('Only this environment').fill(site.env);
  await button(page, 'Add channel').dblclick();
  const first = await dialog.getByText(/^whsec_/).innerText();
  await tryToDismiss('Copy the secret');
  await button(page, 'Done').click();
  const made = (await site.api('GET', 'channels')).channels.filter(({ name }) => name === 'Twice');
  expect(made).toHaveLength(1);

  // The worst case: the reply comes between the two clicks, and puts "Done" under the pointer.
  await button(page, 'Renew secret of Twice').click();
  await button(page, 'Renew secret').click();
  await button(page, 'Done').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(dialog.getByText(/^whsec_/)).not.toHaveText(first);
  await button(page, 'Done').click();
  await expect(dialog).toHaveCount(0);
  await site.api('DELETE', `channels/${made[0].id}`);
});
