import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { type Rollcall, startRollcall } from '../support/server';
import { button, expectAccessible, setUpAdmin } from './console';

const MARKUP = '<b>app</b>';

let server: Rollcall;
test.beforeAll(async () => {
  server = await startRollcall();
});
test.afterAll(() => server.stop());

test('a snippet with a new key makes a sender, whose faults are explained', async ({ page }) => {
  await setUpAdmin(page, server);
  await page.getByRole('link', { name: 'an adapter' }).click();
  const panel = page.getByRole('tabpanel');
  await expect(panel).toContainText(`url: '${server.url}'`);
  await expect(page.getByText('Nothing has been sent to production yet')).toBeVisible();
  await button(page, 'Create a key and fill it in').click();
  await expect(panel).toContainText("key: 'rc_ingest_");
  await page.getByRole('tab', { name: 'Adapter' }).press('ArrowLeft');
  await expect(panel).toContainText('curl');

  const command = await panel.locator('pre').innerText();
  await promisify(exec)(command);
  const headers = { authorization: /Bearer \w+/.exec(command)[0] };
  const body = JSON.stringify({ event: 'heartbeat', workspace_id: 'ws', service: MARKUP });
  await fetch(`${server.url}/api/v1/events`, { method: 'POST', headers, body });

  const senders = page.getByRole('region', { name: 'Senders' });
  await expect(senders.getByRole('heading', { level: 3 })).toHaveText([MARKUP, 'No service named']);
  await expect(senders).toContainText('A heartbeat needs agent_id.');
  await expect(senders).toContainText('Restarts read as recoveries');
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
});
