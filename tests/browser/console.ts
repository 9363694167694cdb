import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { Rollcall } from '../support/server';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const headline = (page: Page) => page.getByRole('heading', { level: 1 });
export const agentRows = (page: Page) => page.getByRole('table', { name: 'Agents' }).locator('tbody tr');

/** Opens the link that the server printed, and ends signed in on the home page. */
export async function setUpAdmin(page: Page, server: Rollcall) {
  await page.goto(server.setupLink ?? '');
  await expect(button(page, 'Create admin')).toBeEnabled();
  await page.getByLabel('Email').fill('admin@example.com');
  await page.getByLabel('Password').fill('a long enough password');
  await button(page, 'Create admin').click();
  await expect(headline(page)).toHaveText('No agent has reported yet');
}

/** Read from the app's folders, so that a page or route added later is checked too. */
export const addresses = (folder: string, file: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(file))
    .map((path) => join('/', dirname(path)))
    .sort();

/** As on coming back to the tab: the page reads everything now, so the test need not wait for the next poll. */
export const lookAgain = (page: Page) =>
  page
    .evaluate(() => void window.dispatchEvent(new Event('visibilitychange')))
    .catch((error) => {
      // Its own poll came first, and sent it to another page.
      if (!error.message.includes('Execution context was destroyed')) throw error;
    });

/** Chooses `text` in a filter that is searched by typing. */
export async function pick(page: Page, label: string, text: string) {
  await page.getByRole('button', { name: new RegExp(`^${label}: `) }).click();
  await page.getByRole('combobox', { name: /^Find a/ }).fill(text);
  await page.keyboard.press('Enter');
  await expect(button(page, `${label}: ${text}`)).toBeVisible();
}
