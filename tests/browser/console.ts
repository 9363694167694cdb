import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import type { Rollcall } from '../support/server';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const headline = (page: Page) => page.getByRole('heading', { level: 1 });
export const agentRows = (page: Page) => page.getByRole('table', { name: 'Agents' }).locator('tbody tr');

/** Opens the link that the server printed, and ends signed in on the home page. */
export async function setUpAdmin(page: Page, server: Rollcall) {
  await page.goto(server.setupLink);
  await expect(button(page, 'Create admin')).toBeEnabled();
  await page.getByLabel('Email').fill('admin@example.com');
  await page.getByLabel('Password').fill('a long enough password');
  await button(page, 'Create admin').click();
  await expect(headline(page)).toHaveText('No agent has reported yet');
}

/** In both themes, and with nothing wider than the window. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page });
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
