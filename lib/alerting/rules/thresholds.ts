import { isDeepStrictEqual } from 'node:util';
import { eq, sql } from 'drizzle-orm';
import { thresholds } from '@/db/schema/alerts';
import type { Db } from '@/db/sql';
import { environmentExists } from '@/lib/alerting/mutes/check-scope';
import { iso } from '@/lib/core/time';
import { DEFAULT_RULES, type Rules, type Thresholds } from './replies';

type Row = typeof thresholds.$inferSelect;

export type RulesOf = (env: string) => Rules;

const toRules = (row: Row | undefined): Rules => ({ ...DEFAULT_RULES, ...(row && JSON.parse(row.rules)) });

const toThresholds = (row: Row | undefined): Thresholds => ({
  rules: toRules(row),
  changed: row ? { at: iso(row.setAt), by: row.setBy } : null,
});

export async function readThresholds(db: Db, env: string): Promise<Thresholds> {
  const [row] = await db.select().from(thresholds).where(eq(thresholds.env, env));
  return toThresholds(row);
}

export async function setThresholds(
  db: Db,
  env: string,
  change: Partial<Rules>,
  by: string,
  now: number,
): Promise<Thresholds> {
  const current = await readThresholds(db, env);
  if (isDeepStrictEqual({ ...current.rules, ...change }, current.rules)) return current;
  const [row] = await db
    .insert(thresholds)
    .values({ env, rules: JSON.stringify(change), setBy: by, setAt: now })
    .onConflictDoUpdate({
      target: thresholds.env,
      set: { rules: sql`(thresholds.rules::jsonb || excluded.rules::jsonb)::text`, setBy: by, setAt: now },
    })
    .returning();
  return toThresholds(row);
}

/** They are saved all the same, since rules may be set before an environment's first key. */
export async function warnOfRules(db: Db, env: string): Promise<string[]> {
  return (await environmentExists(db, env)) ? [] : [`There is no environment “${env}” yet. It has no key and no data.`];
}

export async function readAllRules(db: Db): Promise<RulesOf> {
  const byEnv = new Map((await db.select().from(thresholds)).map((row) => [row.env, toRules(row)]));
  return (env) => byEnv.get(env) ?? DEFAULT_RULES;
}
