import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { agentRows, button, headline } from './console';
import { test } from './site';

const SENDER = fileURLToPath(new URL('sender.mjs', import.meta.url));

let sender: ChildProcess;
let workspaceStatus = 204;
const workspace = createServer((_, response) => response.writeHead(workspaceStatus).end());

test.beforeAll(async () => {
  await once(workspace.listen(0, '127.0.0.1'), 'listening');
});

test.afterAll(() => {
  sender?.kill('SIGKILL');
  workspace.close();
});

test('an agent that is refused, recovers and dies is shown as each in turn', async ({ page, site }) => {
  const visit = (name: string) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();

  // Nothing here reloads or hurries a page: each change must arrive by itself.
  await test.step('the admin makes a key, and a sender reports with it', async () => {
    await page.goto(site.at('/settings'));
    await button(page, 'New key').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Reviewer');
    await button(page, 'Create key').click();
    const key = await page.getByRole('dialog', { name: 'Copy your key now' }).locator('pre').innerText();
    await button(page, 'Done').click();

    const workspaceUrl = `http://127.0.0.1:${(workspace.address() as AddressInfo).port}`;
    sender = spawn(process.execPath, [SENDER, workspaceUrl, site.url, key], { stdio: 'inherit' });
    await visit('Fleet');
    await expect(headline(page)).toHaveText('The only agent is online');
  });

  await test.step('the workspace refuses it', async () => {
    workspaceStatus = 401;
    await expect(agentRows(page)).toContainText('Running but offline');
    await expect(agentRows(page)).toContainText('HTTP 401');
    await expect(headline(page)).toHaveText('1 of 1 agent is offline');
    await page.getByRole('link', { name: 'reviewer' }).click();
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(
      /\d+ × HTTP 401\. No reconnect ever reported\./,
    );
    await expect(page).toHaveTitle('1 offline · reviewer · Rollcall');
  });

  await test.step('the workspace accepts it again', async () => {
    workspaceStatus = 204;
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('Online');
    await visit('Review');
    await page.getByRole('navigation', { name: 'Review' }).getByRole('link', { name: 'Recovery' }).click();
    const chart = page.getByRole('region', { name: 'Outages by ending' });
    await expect(chart.getByRole('link', { name: /^1 recovered outage/ })).toBeVisible();
    await expect(chart.locator('rect[data-series="Recovered"]')).toHaveCount(1);
  });

  await test.step('its process is killed', async () => {
    sender.kill('SIGKILL');
    await visit('Fleet');
    await expect(agentRows(page)).toContainText('Silent');
    await expect(page).toHaveTitle('1 offline · Fleet · Rollcall');
    await expect(page.locator('link[rel=icon]').last()).toHaveAttribute('href', '/icons/danger.svg');
  });
});
