import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';

const besideBuilder = createRequire(createRequire(import.meta.url).resolve('@axe-core/playwright'));
const SOURCE = readFileSync(besideBuilder.resolve('axe-core/axe.min.js'), 'utf8');

/** Loads axe once for each document. Left to itself, AxeBuilder loads a megabyte of it twice for each check. */
export async function axeOn(page: Page): Promise<AxeBuilder> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${SOURCE};0`);
  return new AxeBuilder({ page, axeSource: '0' }).setLegacyMode();
}
