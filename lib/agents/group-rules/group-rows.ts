import { and, eq, type SQL, sql } from 'drizzle-orm';
import { groups } from '@/db/schema/groups';
import type { Columns, Db } from '@/db/sql';
import { Problem } from '@/lib/core/api/problem';
import { type Definition, kindOf, type Match } from './definition';
import { digestOfRules, rulesOf } from './rules';

export interface StoredGroup {
  id: number;
  env: string;
  name: string;
  createdAt: number;
  rulesDigest: number;
  definition: Definition;
}

/** In order of name. */
export async function readGroups(db: Db, condition: SQL | undefined): Promise<StoredGroup[]> {
  const { id, env, name, createdAt, rulesDigest, definition } = groups;
  const found = await db
    .select({ id, env, name, createdAt, rulesDigest, definition })
    .from(groups)
    .where(condition)
    .orderBy(sql`name collate "C"`);
  return found.map((row) => ({ ...row, definition: JSON.parse(row.definition) as Definition }));
}

export const readGroup = async (db: Db, env: string, name: string): Promise<StoredGroup | undefined> =>
  (await readGroups(db, and(eq(groups.env, env), eq(groups.name, name))))[0];

export async function findGroup(db: Db, env: string, name: string): Promise<StoredGroup> {
  const group = await readGroup(db, env, name);
  if (!group) throw new Problem(404, `${env} has no group with that name.`);
  return group;
}

const toLike = (pattern: string | undefined): string | undefined =>
  pattern?.replace(/[\\%_]/g, '\\$&').replace(/\*+/g, '%');

/** The columns that `fits` reads. */
export const MATCH: Columns<{ match: Match; expect: string[] }> = {
  workspace_like: ['text', ({ match }) => toLike(match.workspace_id)],
  agent_like: ['text', ({ match }) => toLike(match.agent_id)],
  service_like: ['text', ({ match }) => toLike(match.service)],
  host_like: ['text', ({ match }) => toLike(match.host)],
  labels: ['jsonb', ({ match: { labels = {} } }) => (Object.keys(labels).length > 0 ? JSON.stringify(labels) : null)],
  expected: [
    'jsonb',
    ({ match, expect }) =>
      expect.length > 0
        ? JSON.stringify({ [match.workspace_id ?? '']: Object.fromEntries(expect.map((id) => [id, true])) })
        : null,
  ],
};

export const DEFINITION: Columns<Definition> = {
  definition: ['text', (group) => JSON.stringify(group)],
  priority: ['int', ({ priority }) => priority],
  owner: ['text', ({ owner }) => owner],
  kind: ['text', kindOf],
  ...MATCH,
  stall_ms: ['bigint', (group) => rulesOf(group).stallMs],
  retire_ms: ['bigint', (group) => rulesOf(group).retireMs],
  max_run_ms: ['bigint', (group) => rulesOf(group).schedule?.maxRunMs],
  target: ['float8', ({ target }) => target],
  rules_digest: ['bigint', (group) => digestOfRules(rulesOf(group))],
};
