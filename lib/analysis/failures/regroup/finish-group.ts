import { and, eq, isNull, sql } from 'drizzle-orm';
import { readHorizon } from '@/db/partitions';
import { failureGroups as groups } from '@/db/schema/failures';
import { type Db, hasRows, only } from '@/db/sql';
import { outlineOf, RULE } from '@/lib/analysis/classify/cause';
import { widenOccurrences } from '@/lib/analysis/failures/note-failures';
import { ALL_WORKSPACES } from '@/lib/analysis/rollups/resolutions';
import { type Group, hasCause, inherit, isGroup } from './place-failures';

/** Ends a group's regrouping, once each of its stored failures has been placed. */
export async function finishGroup(tx: Db, name: Pick<Group, 'env' | 'fingerprint'>, now: number): Promise<void> {
  const group = only(await tx.select().from(groups).where(isGroup(name)));
  const { env, fingerprint, movedTo } = group;
  const done = { rule: RULE, regroupedTo: null, movedTo: null };
  if (await hasRows(tx, sql`select from events where env = ${env} and fingerprint = ${fingerprint} limit 1`)) {
    if (movedTo !== null) await trimOccurrences(tx, group);
    await tx.update(groups).set(done).where(isGroup(group));
    return;
  }
  const heir = group.mergedInto !== null || hasCause(group) ? null : (movedTo ?? (await adoptHeir(tx, group, now)));
  if (heir !== null) await mergeInto(tx, group, heir);
  await tx.update(groups).set(done).where(isGroup(group));
}

/** For a group whose failures have all expired. It takes the next new cause with its outline, unless that came already. */
async function adoptHeir(tx: Db, group: Group, now: number): Promise<string | null> {
  const outline = outlineOf(group);
  const unknown = await tx
    .select()
    .from(groups)
    .where(
      and(
        eq(groups.env, group.env),
        eq(groups.rule, RULE),
        eq(groups.fingerprint, groups.cause),
        isNull(groups.splitFrom),
      ),
    );
  const heir = unknown.find((one) => outlineOf(one) === outline);
  if (heir) await inherit(tx, group, heir.fingerprint, now);
  else if ((await tx.$count(groups, and(eq(groups.env, group.env), eq(groups.cause, outline)))) === 0)
    await tx.update(groups).set({ cause: outline }).where(isGroup(group));
  return heir?.fingerprint ?? null;
}

/** Forgets when and where the failures that have left were seen. What is older than any stored event cannot be checked. */
async function trimOccurrences(tx: Db, { env, fingerprint }: Group): Promise<void> {
  const own = sql`env = ${env} and fingerprint = ${fingerprint}`;
  const horizon = await readHorizon(tx, 'events');
  await tx.execute(sql`delete from occurrences where ${own} and first_seen_at >= ${horizon}`);
  await tx.execute(sql`update occurrences set last_seen_at = ${horizon} where ${own} and last_seen_at > ${horizon}`);
  await tx.execute(
    widenOccurrences(sql`select * from (
      select distinct on (workspace_id) env, fingerprint, workspace_id, time, release, max(time) over (partition by workspace_id)
      from events where ${own} order by workspace_id, time, release) kept`),
  );
}

/** Hands on the counts of a group's expired failures. Its row stays, for the links and incidents that name it. */
async function mergeInto(tx: Db, group: Group, heir: string): Promise<void> {
  const { env, fingerprint, newsAt } = group;
  const own = sql`env = ${env} and fingerprint = ${fingerprint}`;
  const horizon = await readHorizon(tx, 'events');
  // Before the occurrences go, which say where to look.
  await tx.execute(sql`with moved as (
      delete from rollups where env = ${env} and metric = 'failure' and start < ${horizon} and split_part(key, ':', 3) = ${fingerprint}
        and workspace_id = any(array(select workspace_id from occurrences where ${own}) || ${ALL_WORKSPACES}::text)
        and exists (select from occurrences where ${own} and first_seen_at < ${horizon})
      returning *)
    insert into rollups (env, metric, resolution, workspace_id, start, release, service, key, count)
    select env, metric, resolution, workspace_id, start, release, service, replace(key, ${fingerprint}, ${heir}), count from moved
    on conflict on constraint rollups_key do update set count = rollups.count + excluded.count`);
  await tx.execute(
    widenOccurrences(sql`select env, ${heir}::text, workspace_id, first_seen_at, first_release, least(last_seen_at, ${horizon})
      from occurrences where ${own} and first_seen_at < ${horizon}`),
  );
  await tx.execute(sql`delete from occurrences where ${own}`);
  await tx.execute(sql`update failure_groups set merged_into = ${heir}, cause = null
    where env = ${env} and ${fingerprint} in (fingerprint, merged_into)`);
  // A defect from just before the upgrade, which has yet to page.
  await tx.execute(sql`update failure_groups set news_at = coalesce(news_at, ${newsAt})
    where env = ${env} and fingerprint = ${heir}
      and not exists (select from members where agent is null and env = ${env} and kind = 'defect' and subject in (${fingerprint}, ${heir}))`);
}
