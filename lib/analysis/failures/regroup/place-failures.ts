import { and, eq, type SQL, sql } from 'drizzle-orm';
import { failureGroups as groups } from '@/db/schema/failures';
import type { Db } from '@/db/sql';
import { RULE } from '@/lib/analysis/classify/cause';
import { MAX_NEW_GROUPS } from '@/lib/analysis/failures/admit-causes';
import { type Alike, type Failure, findGroups, updateGroups } from '@/lib/analysis/failures/find-groups';
import { noteRegressions } from '@/lib/analysis/failures/note-failures';

export type Group = typeof groups.$inferSelect;

export const isGroup = ({ env, fingerprint }: Pick<Group, 'env' | 'fingerprint'>): SQL | undefined =>
  and(eq(groups.env, env), eq(groups.fingerprint, fingerprint));

export const hasCause = ({ cause }: Group): boolean => cause?.startsWith(`v${RULE}-`) ?? false;

const isResolved = (group: Group): boolean => group.resolvedAt !== null && group.regressedAt === null;

/** What a group passes on to one that takes some of its failures. They are known, and so no news. */
const legacyOf = ({
  fingerprint,
  resolvedAt,
  resolvedIn,
  resolvedBy,
  regressedAt,
  regressedIn,
}: Group): Partial<Group> => ({
  splitFrom: fingerprint,
  newsAt: null,
  resolvedAt,
  resolvedIn,
  resolvedBy,
  regressedAt,
  regressedIn,
});

/** For a group that ingest made for a known cause, before regrouping got to it. Its own failures may be a regression. */
export async function inherit(tx: Db, from: Group, fingerprint: string, now: number): Promise<void> {
  const { env } = from;
  const heir = isGroup({ env, fingerprint });
  await tx.update(groups).set(legacyOf(from)).where(and(heir, sql`resolved_at is null`));
  await tx.update(groups).set({ splitFrom: from.fingerprint }).where(heir);
  const own = sql`seen as (select env, fingerprint, release, time from events where env = ${env} and fingerprint = ${fingerprint})`;
  await noteRegressions(tx, own, now);
}

/** Gives each of a group's failures the fingerprint that it has today, and makes the groups that this takes. */
export async function placeFailures<One extends Failure & { fingerprint: string }>(
  tx: Db,
  group: Group,
  failures: readonly One[],
  now: number,
): Promise<One[]> {
  const sorted = await findGroups(tx, failures);
  await updateGroups(tx, sorted, null);
  let isTaken = hasCause(group);
  let room =
    MAX_NEW_GROUPS - (await tx.$count(groups, and(eq(groups.env, group.env), eq(groups.splitFrom, group.fingerprint))));

  async function place({ cause: { key, code, ...names }, home }: Alike<One>): Promise<string> {
    if (home) {
      const isUnknown = home.fingerprint === home.cause && home.split_from === null;
      if (isUnknown) await inherit(tx, group, home.fingerprint, now);
      // What was resolved stays resolved, even if an open group turns out to have the same cause.
      return isUnknown || home.is_resolved || !isResolved(group) ? home.fingerprint : group.fingerprint;
    }
    if (!isTaken) {
      isTaken = true;
      await tx
        .update(groups)
        .set({ ...names, cause: key, code: code ?? null })
        .where(isGroup(group));
      return group.fingerprint;
    }
    if (room-- <= 0) return group.fingerprint;
    const { env, createdAt } = group;
    await tx
      .insert(groups)
      .values({ ...legacyOf(group), ...names, env, fingerprint: key, cause: key, code, rule: RULE, createdAt });
    return key;
  }

  const placed: One[] = [];
  for (const alike of sorted) {
    const fingerprint = await place(alike);
    placed.push(...alike.failures.map((failure) => ({ ...failure, fingerprint })));
  }
  return placed;
}
