import { expect, test } from '@playwright/test';
import { startTailedWorker } from '../doors/tailed-worker';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import type { Workerd } from '../support/workerd';
import { setUpAdmin } from './console';

let server: Rollcall;
let workerd: Workerd;

test.beforeAll(async () => {
  server = await startRollcall({ env: { ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY } });
  workerd = await startTailedWorker(server.url, INGEST_KEY);
});

test.afterAll(async () => {
  await workerd?.stop();
  await server?.stop();
});

test('what a Worker logs reaches the Recovery page through its tail', async ({ page }) => {
  await setUpAdmin(page, server);
  for (const path of ['/', '/', '/', '/lost']) await (await workerd.fetch(path)).text();
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  await expect
    .poll(async () => (await (await fetch(`${server.url}/api/v1/recovery`, { headers })).json()).totals.session_opens)
    .toMatchObject({ retried: 4, recovered: 3 });

  await page.goto(`${server.url}/recovery`);
  await expect(page.getByRole('figure', { name: 'Retried session opens that recovered', exact: true })).toContainText(
    '3 of 4',
  );
});
