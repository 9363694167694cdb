import type { Db } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { definition } from '@/lib/agents/group-rules/definition';
import { saveGroup } from '@/lib/agents/groups/save-group';

export const GROUPS = {
  // With a higher target, most workspaces would be failing, and the worst would not stand out.
  adapters: { match: { labels: { os: 'linux' } }, owner: 'automation', target: 99 },
  crawlers: {
    match: { labels: { pool: 'crawl' } },
    owner: 'search',
    min_online: 6,
    retire_after_s: 43_200,
    target: 99.5,
  },
  laptops: { match: { host: 'laptop-*' }, owner: 'developer-tools', may_sleep: true, retire_after_s: 1_209_600 },
  'hourly-backup': {
    match: { workspace_id: 'platform', agent_id: 'backup' },
    owner: 'platform',
    schedule: { cron: '0 * * * *', tz: 'UTC', max_run_s: 900 },
    target: 95,
  },
  payments: {
    match: { workspace_id: 'billing', host: 'payments-*' },
    owner: 'billing',
    expect: ['exporter', 'invoicer', 'snapshot', 'reconciler'],
    target: 99.9,
  },
};

export async function saveGroups(db: Db, now: number): Promise<void> {
  for (const [name, group] of Object.entries(GROUPS)) await saveGroup(db, DEMO_ENV, name, definition.parse(group), now);
}
