import { expect } from '@playwright/test';
import { LAG_HEADER } from '@/lib/core/api/lag-header';
import { test } from './site';

test('a page of history says that Rollcall is busy, tries again, and says that its replica lags', async ({
  page,
  site,
}) => {
  await site.post({ event: 'heartbeat', workspace_id: 'docs', agent_id: 'scout' });
  const detail = 'Rollcall is busy with other searches and reads of history.';
  let isBusy = true;
  await page.route('**/api/v1/recovery?*', async (route) => {
    if (isBusy) return route.fulfill({ status: 503, json: { detail } });
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), [LAG_HEADER]: '42000' } });
  });
  await page.goto(site.at('/recovery'));
  await expect(page.getByRole('main')).toContainText(detail);

  isBusy = false;
  const notice = page.getByRole('region', { name: 'History lag' });
  await expect(notice).toContainText('History on this page is 42 s behind', { timeout: 30_000 });
  await expect(page.getByText(detail)).toHaveCount(0);

  await page.getByRole('link', { name: 'Rollcall', exact: true }).click();
  await expect(notice).toHaveCount(0);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});
