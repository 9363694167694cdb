import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { failureGroups } from '@/db/schema/failures';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { iso } from '@/lib/core/time';
import type { FailureGroup, Resolution } from './replies';

const resolutionRow = z.object({
  resolved_at: z.number().nullable(),
  resolved_in: z.string().nullable(),
  resolved_by: z.string().nullable(),
  regressed_at: z.number().nullable(),
  regressed_in: z.string().nullable(),
});
export type ResolutionRow = z.infer<typeof resolutionRow>;

export function toResolution(row: ResolutionRow): Resolution {
  const resolved =
    row.resolved_at === null || row.resolved_in === null || row.resolved_by === null
      ? null
      : { at: iso(row.resolved_at), release: row.resolved_in, by: row.resolved_by };
  const regressed = row.regressed_at === null ? null : { at: iso(row.regressed_at), release: row.regressed_in };
  return { status: regressed ? 'regressed' : resolved ? 'resolved' : 'open', resolved, regressed };
}

/** A group, less what depends on a range. */
export type Group = Omit<FailureGroup, 'count' | 'previous_count' | 'trend' | 'workspaces' | 'users'>;

const groupRow = resolutionRow.extend({
  fingerprint: z.string(),
  title: z.string(),
  label: z.string(),
  class: z.enum(CLASSES),
  first_seen_at: z.number(),
  first_release: z.string().nullable(),
  last_seen_at: z.number(),
});

/** The fingerprint of the group that holds this one's failures: another only if it was merged. */
export async function currentFingerprint(db: Db, env: string, fingerprint: string): Promise<string> {
  const [group] = await db
    .select({ mergedInto: failureGroups.mergedInto })
    .from(failureGroups)
    .where(and(eq(failureGroups.env, env), eq(failureGroups.fingerprint, fingerprint)));
  return group?.mergedInto ?? fingerprint;
}

export async function readGroups(
  db: Db,
  env: string,
  fingerprints: readonly string[],
  workspaceId?: string,
): Promise<Group[]> {
  const found = await rows(
    db,
    groupRow,
    sql`select g.*, s.* from failure_groups g cross join lateral (
          select min(first_seen_at) as first_seen_at, max(last_seen_at) as last_seen_at,
            (array_agg(first_release order by first_seen_at, first_release))[1] as first_release
          from occurrences where env = g.env and fingerprint = g.fingerprint and ${all(equals(sql`workspace_id`, workspaceId))}
        ) s
        where g.env = ${env} and g.fingerprint = any(${array(fingerprints, 'text')}) and s.first_seen_at is not null`,
  );
  return found.map((row) => ({
    fingerprint: row.fingerprint,
    title: row.title,
    label: row.label,
    class: row.class,
    ...toResolution(row),
    first_seen_at: iso(row.first_seen_at),
    first_release: row.first_release,
    last_seen_at: iso(row.last_seen_at),
  }));
}
