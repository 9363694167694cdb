import { expect } from '@playwright/test';
import { HOUR, MINUTE, SECOND } from '../../lib/core/time';
import { expectAccessible } from './accessible';
import { agentRows, button, headline, pick } from './console';
import { test } from './site';

const beat = (agent_id: string, fields = {}) => ({
  ...{ event: 'heartbeat', workspace_id: 'docs', agent_id, interval_ms: HOUR },
  ...fields,
});

test('a pool is made from its preview, found in the fleet, edited and deleted', async ({ page, site }) => {
  const labels = { pool: 'crawl' };
  const gone = { interval_ms: SECOND, time: Date.now() - 5 * MINUTE };
  await site.post(beat('pod-1', { labels }), beat('pod-2', { labels, ...gone }), beat('scout'));
  await page.goto(site.at('/groups'));
  await page.getByRole('link', { name: 'New group' }).click();
  await page.getByRole('radio', { name: /^Pool/ }).check();
  await page.getByLabel('Name', { exact: true }).fill('web crawlers');
  await page.getByLabel('Owner').fill('search');
  const matches = page.getByRole('region', { name: 'Matching agents' });
  await expect(matches).toContainText('3 agents match');
  await page.getByLabel('Labels').fill('pool');
  await expect(matches).toContainText('write “pool” as name=value');
  await page.getByLabel('Labels').fill('pool=crawl');
  await expect(matches.getByRole('listitem')).toHaveText([/pod-1/, /pod-2/]);
  await page.getByLabel('Minimum online').fill('1');
  await page.getByLabel('Agents that must run').fill('pod-1');
  await button(page, 'Save the group').click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Agents that must run');
  await page.getByLabel('Agents that must run').clear();
  await button(page, 'Save the group').click();

  await expect(headline(page)).toHaveText('web crawlers');
  await expect(page.getByText('Healthy. 1 online, 1 away.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Not covered' })).toContainText('web crawlers');
  await expect(page.getByRole('region', { name: 'Members online' })).toContainText('Minimum: 1');

  await page.goto(site.at('/'));
  await expect(agentRows(page)).toHaveCount(2);
  await button(page, 'By group').click();
  const parts = page.getByRole('list', { name: 'Agents by group' }).getByRole('button');
  await expect(parts).toHaveText([/web crawlers Online 1 Away 1/, /In no group Online 1/]);
  await pick(page, 'Owner', 'search');
  await expect(parts).toHaveCount(1);
  await parts.click();
  await expect(agentRows(page)).toHaveText([/pod-1/, /pod-2/]);

  await page.goto(site.at('/groups/edit'));
  await page.getByLabel('Name', { exact: true }).fill('web crawlers');
  await button(page, 'Save the group').click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('exists already');

  await page.goto(site.at('/group?name=web crawlers'));
  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByLabel('Minimum online').fill('2');
  await button(page, 'Save the group').click();
  await expect(page.getByText(/: 1 of 2 online/)).toBeVisible();
  await button(page, 'Delete').click();
  await button(page, 'Delete the group').click();
  await expect(page.getByText('No groups yet')).toBeVisible();
});

test('a schedule shows its next runs as it is typed, and its group lists the runs', async ({ page, site }) => {
  const run = { instance_id: 'first', time: Date.now() - MINUTE };
  await site.post(
    beat('backup', run),
    beat('backup', { ...run, time: run.time + 42 * SECOND, stopping: true, exit_code: 3 }),
  );
  await page.goto(site.at('/groups/edit'));
  await page.getByRole('radio', { name: /^Scheduled/ }).check();
  await page.getByLabel('Name', { exact: true }).fill('backup');
  const next = page.getByRole('region', { name: 'Next runs' });
  await page.getByLabel('Schedule', { exact: true }).fill('every night');
  await expect(next).toContainText('five cron fields');
  await page.getByLabel('Schedule', { exact: true }).fill('30 3 * * *');
  await page.getByLabel('Time zone', { exact: true }).fill('Asia/Tokyo');
  await expect(next.getByRole('listitem')).toHaveText(Array(5).fill(/03:30 GMT\+9/));
  await expectAccessible(page);
  await button(page, 'Save the group').click();
  const cells = page.getByRole('table', { name: 'Runs' }).getByRole('cell');
  await expect(cells).toHaveText([/./, 'Failed', 'backup', /3$/, '42 s']);
  await expectAccessible(page);
});

test('a silent agent whose operations still arrive is said to have lost its heartbeat thread', async ({
  page,
  site,
}) => {
  await site.post(beat('scout', { interval_ms: SECOND, time: Date.now() - 5 * MINUTE }), {
    ...{ event: 'workspace_operation', workspace_id: 'docs', agent_id: 'scout' },
    ...{ operation: 'edit', outcome: 'success' },
  });
  await page.goto(site.at('/agent?workspace_id=docs&agent_id=scout'));
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(/still arriving.*heartbeat thread/);
});
