import type AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { axeOn } from '../support/axe';

/** `narrow` picks rules, or a part of the page. */
export async function expectNoViolations(page: Page, narrow = (axe: AxeBuilder) => axe) {
  // No page has a frame, and describing all that passed takes longer than the checks.
  const axe = (await axeOn(page)).options({ resultTypes: ['violations'], iframes: false });
  const { violations } = await narrow(axe).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

export async function expectFits(page: Page) {
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth - innerWidth))
    .toBeLessThanOrEqual(0);
}

/** With nothing wider than the window. Only for a state that pages.spec does not open; that checks the dark colours. */
export async function expectAccessible(page: Page) {
  await expectNoViolations(page);
  await expectFits(page);
}

/** Runs in the page. Notes what takes focus without showing it, and when Tab has come round. */
function watchFocus(within: HTMLElement) {
  const CONTROLS = 'a[href], button, input, select, textarea, summary';
  within.focus();
  const controls = [...within.querySelectorAll<HTMLElement>(CONTROLS)]
    .filter((control) => control.checkVisibility() && !control.matches(':disabled'))
    // Arrow keys reach these, from the one that is chosen.
    .filter((control) => !control.matches('[role=tab][aria-selected=false], [type=radio]:not(:checked)'));
  const reached = new Set<Element>();
  const unmarked: Element[] = [];
  document.addEventListener('keyup', () => {
    const control = document.activeElement;
    if (control === document.body) return;
    reached.add(control);
    const { outlineStyle, outlineWidth } = getComputedStyle(control);
    const { width, height, top, bottom } = control.getBoundingClientRect();
    const shows = width > 1 && height > 1 && bottom > 0 && top < innerHeight;
    if (!shows || outlineStyle === 'none' || outlineWidth === '0px') unmarked.push(control);
  });
  const names = (list: Element[]) => list.map((control) => control.outerHTML.slice(0, 200));
  return {
    stops: document.querySelectorAll(`${CONTROLS}, [tabindex="0"]`).length,
    missed: () => names(controls.filter((control) => control.isConnected && !reached.has(control))),
    unmarked: () => names(unmarked),
  };
}

/** Tab reaches every control, so nothing traps it, and each shows that it has the focus. */
export async function expectWorksByKeyboard(page: Page, within = 'body') {
  const watch = await page.locator(within).evaluateHandle(watchFocus);
  const missed = () => watch.evaluate((seen) => seen.missed());
  // Twice round, since a field may have taken the focus at the start.
  const most = 2 * (await watch.evaluate(({ stops }) => stops)) + 2;
  for (let pressed = 0; pressed < most && (await missed()).length > 0; pressed += 5) {
    for (let press = 0; press < 5; press++) await page.keyboard.press('Tab');
  }
  expect(await missed(), 'out of reach').toEqual([]);
  expect(await watch.evaluate((seen) => seen.unmarked()), 'no visible focus').toEqual([]);
}
