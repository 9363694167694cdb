import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { expectAccessible, expectFits, expectNoViolations, expectWorksByKeyboard } from './accessible';
import { addresses, agentRows, button, headline } from './console';
import { openSite, type Site, test } from './site';
import { seedSmallFleet } from './small-fleet';

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 390, height: 800 };
const DIALOGS = {
  '/settings': 'New key',
  '/settings/team': 'Invite',
  '/settings/channels': 'New channel',
  '/operation': 'Settle',
  '/failure': 'Resolve in a release',
};

let site: Site;
let queries: Record<string, string>;
let admin: Page;
let visitor: Page;
const crashes: Error[] = [];

test.beforeAll(async ({ shared, browser }) => {
  admin = await (await browser.newContext()).newPage();
  visitor = await (await browser.newContext()).newPage();
  for (const page of [admin, visitor]) {
    page.on('pageerror', (error) => crashes.push(error));
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI, sourceFile }) => {
        // Zod tries it once and does without. A script that needed it would crash.
        if (blockedURI === 'eval') return;
        throw new Error(`The content security policy refused ${blockedURI} (${violatedDirective}) in ${sourceFile}`);
      }),
    );
  }
  site = await openSite(shared, admin.context());
  queries = await seedSmallFleet(site);
});

test.afterEach(() => expect(crashes.splice(0)).toEqual([]));
test.afterAll(() => Promise.all([admin, visitor].map((page) => page?.context().close())));

async function open(page: Page, path: string, inConsole = true) {
  await page.setViewportSize(WIDE);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.goto(site.at(path + (queries[path] ?? '')));
  await expect(headline(page)).toBeAttached();
  if (inConsole) await expect(page).toHaveTitle(/^1 offline/);
  await expect(page.locator('[aria-label=Loading], [type=submit]:disabled:not(#content *)')).toHaveCount(0);
  // A page about one thing must be given a real one in small-fleet.ts.
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
}

async function expectDialogWorks(name: string) {
  await button(admin, name).press('Enter');
  await expect(admin.locator('[role=dialog] :focus')).toHaveCount(1);
  await expectAccessible(admin);
  await admin.keyboard.press('Escape');
  await expect(button(admin, name)).toBeFocused();
}

for (const address of [...addresses('app', 'page.tsx'), '/no-such-page']) {
  const path = address.replace(/\/\(\w+\)/g, '') || '/';
  test(`${path} passes axe, wide in the light and narrow in the dark, and works by keyboard`, async () => {
    const page = address.includes('(public)') ? visitor : admin;
    await open(page, path, address.includes('(console)'));
    await expectFits(page);
    await expectNoViolations(page);
    // The header is the same on every page of the console.
    await expectWorksByKeyboard(page, address.includes('(console)') && path !== '/' ? 'main' : 'body');
    if (DIALOGS[path]) await expectDialogWorks(DIALOGS[path]);
    await page.setViewportSize(NARROW);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectFits(page);
    await expectNoViolations(page);
  });
}

test('every text colour can be read on every background, in both themes', async () => {
  const names = [...readFileSync('app/globals.css', 'utf8').matchAll(/--color-([\w-]+): light-dark/g)].map(
    ([, name]) => name,
  );
  const tints = names.filter((name) => name.endsWith('-soft'));
  const strong = tints.map((tint) => tint.replace('-soft', ''));
  const pairs = [
    ...['fg', 'muted', ...strong].flatMap((text) => ['canvas', 'surface', 'subtle', ...tints].map((on) => [text, on])),
    ...['fg', ...strong].map((on) => ['surface', on]),
  ];
  const html = pairs.map(
    ([text, on]) => `<p style="color: var(--color-${text}); background: var(--color-${on})">${text} on ${on}</p>`,
  );
  await open(visitor, '/sign-in', false);
  await visitor
    .getByRole('main')
    .evaluate((main, samples) => main.insertAdjacentHTML('beforeend', samples), html.join(''));
  for (const colorScheme of ['light', 'dark'] as const) {
    await visitor.emulateMedia({ colorScheme });
    await expectNoViolations(visitor, (axe) => axe.withRules('color-contrast'));
  }
});

test('a script that gets into a page does not run', async () => {
  await open(admin, '/');
  await admin.evaluate(() =>
    document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.body.remove()">'),
  );
  await expect.poll(() => crashes.splice(0).join()).toContain('refused inline');
  await expect(headline(admin)).toBeAttached();
});

test('the first Tab offers to skip to the content, and menus and charts answer to keys', async () => {
  await open(admin, '/');
  await admin.keyboard.press('Tab');
  await expect(admin.getByRole('link', { name: 'Skip to the content' })).toBeFocused();
  await admin.keyboard.press('Enter');
  await admin.keyboard.press('Tab');
  await expect(admin.locator('main :focus')).toHaveCount(1);

  for (const name of ['Theme and time zone', 'Account: admin@example.com', 'Host: All hosts']) {
    await button(admin, name).press('Enter');
    await expect(admin.locator('[role=menu] :focus, [role=dialog] :focus')).toHaveCount(1);
    await expectNoViolations(admin, (axe) => axe.include('[role=menu], [role=dialog]'));
    await admin.keyboard.press('Escape');
    await expect(button(admin, name)).toBeFocused();
  }
  await button(admin, 'Table view: Disconnects and reconnects').press('Enter');
  await admin.keyboard.press('Shift+Tab');
  await expect(admin.getByRole('table', { name: 'Disconnects and reconnects' }).locator('a:focus')).toHaveCount(1);
});

test('the fleet’s list waits for no other read, and no chart code comes before it', async () => {
  const page = await admin.context().newPage();
  const scripts: Promise<string>[] = [];
  page.on('response', (reply) => reply.request().resourceType() === 'script' && scripts.push(reply.text()));
  // Every read is held, so any that are made did not wait for another.
  const held = new Map<string, () => Promise<void>>();
  await page.route('**/api/v1/**', (route) => {
    const { pathname } = new URL(route.request().url());
    held.set(pathname.replace('/api/v1/', ''), () => route.continue());
  });
  await page.goto(site.at('/'));
  await expect.poll(() => [...held.keys()].sort()).toEqual(['agents', 'channels/health', 'disk', 'incidents']);
  await held.get('agents')();
  await expect(agentRows(page)).toHaveCount(2);
  const hasCharts = async () => (await Promise.all(scripts)).some((code) => code.includes('recharts-wrapper'));
  expect(await hasCharts()).toBe(false);
  await expect.poll(() => held.has('offline')).toBe(true);
  await held.get('offline')();
  await expect.poll(hasCharts).toBe(true);
  await page.close();
});
