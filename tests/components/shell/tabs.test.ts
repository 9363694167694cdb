import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { withParams } from '@/components/data/url';
import { carriedTo, type Page, pageAt } from '@/components/shell/tabs';

test('every page is under a tab', () => {
  const paths = readdirSync('app/(console)', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => dirname(`/${file}`));
  expect(paths).toContain('/');
  expect(paths.filter((path) => !pageAt(path))).toEqual([]);
});

test.each([
  ['/failures?range=7d&workspace_id=a&status=open', '/workspaces', '?range=7d&workspace_id=a'],
  ['/events?range=7d&release=2&service=s&q=x', '/', '?release=2&service=s'],
  ['/workspace?range=7d&workspace_id=a', '/workspaces', '?range=7d'],
  ['/agent?workspace_id=a&agent_id=b', '/', ''],
  ['/?workspace_id=a', '/incidents', ''],
])('from %s, the link to %s keeps "%s"', (from, to, kept) => {
  const { pathname, searchParams } = new URL(from, 'http://rollcall.test');
  expect(withParams(to, carriedTo(pageAt(to) as Page, pathname, searchParams))).toBe(to + kept);
});
