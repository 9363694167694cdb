import { expect, test } from '@playwright/test';
import { type Receiver, startReceiver } from '../outbound/receiver';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { button, expectAccessible, setUpAdmin } from './console';

let server: Rollcall;
let receiver: Receiver;
test.beforeAll(async () => {
  receiver = await startReceiver();
  const keys = { ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY };
  server = await startRollcall({ env: { ...keys, ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' } });
});
test.afterAll(async () => {
  receiver.close();
  await server.stop();
});

const call = (key: string, path: string, body: object, method = 'POST') =>
  fetch(`${server.url}/api/v1/${path}`, {
    method,
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });

test('a report leaves only after a person has read it, and as they read it', async ({ page }) => {
  await setUpAdmin(page, server);
  const failure = {
    operation: 'edit',
    outcome: 'error',
    operation_id: 'op',
    error_message: 'Cannot save <b>plans.md</b>',
  };
  await call(INGEST_KEY, 'events', { event: 'workspace_operation', workspace_id: 'ws', ...failure });
  const operationPage = `${server.url}/operation?id=op`;
  await page.goto(operationPage);
  await button(page, 'Report outside').click();
  await page.getByRole('link', { name: 'Set a destination' }).click();
  await page.getByLabel('Destination URL').fill(`${receiver.url}/in?key=secret`);
  await button(page, 'Save').click();
  await expect(page.getByText(`${receiver.url}/in?***`)).toBeVisible();
  await expectAccessible(page);

  await page.goto(operationPage);
  const dialog = page.getByRole('dialog');
  const payload = dialog.getByRole('region', { name: 'Exact payload' });
  await button(page, 'Report outside').click();
  await expect(payload).toContainText(failure.error_message);
  await expect(dialog).toContainText(`${receiver.url}/in?***`);
  await expect(dialog).toContainText('may still hold secrets');
  await expectAccessible(page);
  await button(page, 'Decline').click();
  await expect(page.getByText('Declined. Nothing was sent.', { exact: true })).toBeVisible();

  await button(page, 'Report outside').click();
  await dialog.getByLabel('Leave out messages and stacks').check();
  await expect(payload).not.toContainText('plans.md');
  const shown = await payload.textContent();
  expect(receiver.connections).toBe(0);
  await button(page, 'Send this report').click();
  await expect(dialog.getByRole('alert')).toHaveText('The destination accepted the report with HTTP 200.');
  expect(receiver.requests.map(({ body }) => String(body))).toEqual([shown]);
});

test('a read key can neither report nor see or set the destination', async () => {
  const { key } = await (await call(ADMIN_KEY, 'keys', { name: 'reader', kind: 'read' })).json();
  const replies = await Promise.all([
    ...['prepare', 'submit', 'decline'].map((step) => call(key, `reports/${step}`, {})),
    call(key, 'reports/destination', undefined, 'GET'),
    call(key, 'reports/destination', { url: null }, 'PUT'),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
});
