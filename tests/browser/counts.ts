import { expect, type Page } from '@playwright/test';

const LISTS = { '/': 'agents', '/events': 'events', '/outages': 'outages' };

/**
 * Follows every link that gives a count, and checks that its page lists just so many rows. Returns how many it followed.
 * The page's range must be fixed times, which the API takes as they are.
 */
export async function expectCountsMatchRows(page: Page): Promise<number> {
  const links = await page
    .getByRole('main')
    .getByRole('link')
    .evaluateAll((found) => found.map((link) => [link.href, link.getAttribute('aria-label') ?? '', link.textContent]));
  const tab = await page.context().newPage();
  const [asked, counted] = [new Set(), new Set()];
  for (const [href, label, text] of links) {
    const count = /^(\d+)( |$)(?!s$|min$|h$)/.exec(/^\d/.test(text) ? text : label)?.[1];
    if (count === undefined) continue;
    const { origin, pathname, searchParams } = new URL(href);
    const list = LISTS[pathname];
    // Without this, Outages also lists open ones from before the range. The API leaves them out by default.
    if (searchParams.get('ending') === 'open') expect(searchParams.get('began'), href).toBe('in_range');
    searchParams.delete('began');
    // Once for each set of filters: the page must pass them all on to the API.
    const shape = `${pathname}?${[...searchParams.keys()].sort()}`;
    if (!asked.has(shape)) {
      const request = tab.waitForRequest(
        (one) =>
          one.url().includes(`/api/v1/${list}?`) &&
          [...searchParams.keys()].every((name) => new URL(one.url()).searchParams.has(name)),
      );
      // As a click on the link would: loading the app anew costs a second each time.
      await (asked.size === 0 ? tab.goto(href) : tab.evaluate((to) => window.next.router.push(to), href));
      await request;
      asked.add(shape);
    }
    const reply = await page.request.get(`${origin}/api/v1/${list}?${searchParams}&limit=1000`);
    expect((await reply.json())[list], `${text} leads to ${href}`).toHaveLength(Number(count));
    counted.add(href);
  }
  await tab.close();
  return counted.size;
}
