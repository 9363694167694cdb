import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { rows, unnest } from '@/db/sql';
import { MINUTE } from '@/lib/core/time';
import { isOpenAlert, type RuleContext } from './alert';
import { hasFailed, isPast, type Measure } from './measures';

/** A defect that paged earlier than this before the rate did was rare then, so its burst is news. */
const TOGETHER = 10 * MINUTE;

interface Rate {
  env: string;
  subject: string;
  joined_at: number;
}

const restRow = z.object({ env: z.string(), subject: z.string(), total: z.number(), failed: z.number() });

/** Tells which workspaces' operations would be within their rule, but for defects that paged at about the same time. */
export async function findInhibited(
  { db, now, rulesOf }: RuleContext,
  measure: Measure,
  rates: readonly Rate[],
): Promise<(rate: Rate) => boolean> {
  if (measure.kind !== 'operations' || rates.length === 0) return () => false;
  const listed = unnest('w', rates, {
    env: ['text', ({ env }) => env],
    subject: ['text', ({ subject }) => subject],
    paged_from: ['bigint', ({ joined_at }) => joined_at - TOGETHER],
    counted_from: ['bigint', ({ env }) => now - rulesOf(env).operations.short_minutes * MINUTE],
  });
  const rest = await rows(
    db,
    restRow,
    sql`select w.env, w.subject, total, failed from ${listed}
        cross join lateral (
          select array_agg(t.subject) as defects from members t
          where ${isOpenAlert('defect')} and (t.env, t.workspace_id) = (w.env, w.subject) and t.joined_at >= w.paged_from) paged
        cross join lateral (
          select count(*) as total, count(*) filter (where ${hasFailed(measure)} and fingerprint <> all(defects)) as failed
          from events where env = w.env and workspace_id = w.subject and event = ${measure.event} and time >= w.counted_from) counted
        where defects is not null`,
  );
  const within = rest.filter((counts) => !isPast(counts, measure.allowed(rulesOf(counts.env).operations)));
  const inhibitedRates = new Set(within.map(({ env, subject }) => `${env} ${subject}`));
  return ({ env, subject }) => inhibitedRates.has(`${env} ${subject}`);
}
