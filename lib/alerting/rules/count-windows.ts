import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, rows } from '@/db/sql';
import { readRollups } from '@/lib/analysis/rollups/read-rollups';
import { QUARTER } from '@/lib/analysis/rollups/resolutions';
import { MINUTE } from '@/lib/core/time';
import type { RuleContext } from './alert';
import type { Counts, Measure } from './measures';
import { LIMITS } from './replies';

/** Each workspace's counts over the last so many minutes. */
export async function countWindow(
  { db, now }: RuleContext,
  measure: Measure,
  env: string,
  minutes: number,
): Promise<Map<string, Counts>> {
  const { all, failures, heads } = measure;
  const edges = [now - minutes * MINUTE, now + 1];
  const rollups = await readRollups(db, { env, metrics: [all, failures], edges, by: 'workspace_id' });
  const counted = new Map<string, Counts>();
  for (const { by, metric, key, count } of rollups) {
    const counts = counted.get(by) ?? { total: 0, failed: 0 };
    if (metric === all) counts.total += count;
    if (metric === failures && heads.some((head) => key.startsWith(`${head}:`))) counts.failed += count;
    counted.set(by, counts);
  }
  return counted;
}

const failingRow = z.object({ env: z.string(), start: z.number() });

/** The environments that may have a failure in their short window. It reads only rollups, so a calm fleet costs little. */
export async function findFailing(
  { db, now, rulesOf }: RuleContext,
  { kind, failures, heads }: Measure,
): Promise<string[]> {
  const found = await rows(
    db,
    failingRow,
    sql`select env, start from (select distinct env from senders) known cross join lateral (
          select start from rollups where env = known.env and metric = ${failures} and resolution = ${QUARTER} and workspace_id = ''
            and start > ${now - LIMITS.short_minutes.max * MINUTE - QUARTER} and split_part(key, ':', 1) = any(${array(heads, 'text')})
          order by start desc limit 1) latest`,
  );
  return found
    .filter(
      ({ env, start }) =>
        rulesOf(env)[kind].enabled && start + QUARTER > now - rulesOf(env)[kind].short_minutes * MINUTE,
    )
    .map(({ env }) => env);
}
