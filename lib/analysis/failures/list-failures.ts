import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { readObserved, spansWithin } from '@/lib/agents/liveness/observe';
import { CLASSES, type FailureClass, GROUP_STATUSES } from '@/lib/analysis/classify/vocabulary';
import { bucketsOf } from '@/lib/analysis/recovery/buckets';
import { parseFailureKey } from '@/lib/analysis/rollups/keys';
import { type RollupRow, readRollups } from '@/lib/analysis/rollups/read-rollups';
import { pageOf } from '@/lib/core/api/page-of';
import { bucketing, listOf, name, paging, range, resolveRange } from '@/lib/core/api/queries';
import { groupBy, sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { currentFingerprint, readGroups } from './group-rows';
import type { FailureList } from './replies';

export const failureScope = z.object({
  ...range,
  ...bucketing,
  workspace_id: name.optional(),
  release: name.optional(),
});

export const failuresQuery = failureScope.extend({
  ...paging,
  class: listOf(CLASSES).optional(),
  status: listOf(GROUP_STATUSES).optional(),
  /** Lists this group alone, even with no failure in the range. */
  fingerprint: name.optional(),
});

const total = (rollups: readonly RollupRow[] = []): number => sum(rollups, ({ count }) => count);
const gravestOf = (rollups: readonly RollupRow[] = []): FailureClass | undefined =>
  CLASSES.find((kind) => rollups.some(({ key }) => parseFailureKey(key).class === kind));

const usersRow = z.object({ fingerprint: z.string(), count: z.number() });

export async function listFailures(
  db: Db,
  env: string,
  query: z.infer<typeof failuresQuery>,
  now: number,
): Promise<FailureList> {
  const { from, to } = resolveRange(query, now);
  const { bucket, starts, edges } = bucketsOf({ from, to }, query.bucket, query.tz);
  const { workspace_id, release } = query;
  const scope = { env, workspace_id, release, metrics: ['failure'] as const };
  const [timed, placed, { gaps }] = await Promise.all([
    readRollups(db, { ...scope, edges: [from - (to - from), ...edges] }),
    readRollups(db, { ...scope, edges: [from, to], by: 'workspace_id' }),
    readObserved(db, from, now),
  ]);
  const inRange = timed.filter(({ slot }) => slot > 0);
  // A group may hold failures of several classes, and is counted in those asked for.
  const isWanted = (kind: FailureClass): boolean => query.class?.includes(kind) ?? true;
  const byGroup = (rollups: readonly RollupRow[]): Map<string, RollupRow[]> =>
    groupBy(
      rollups.filter(({ key }) => isWanted(parseFailureKey(key).class)),
      ({ key }) => parseFailureKey(key).fingerprint,
    );
  const [current, previous, places] = [
    byGroup(inRange),
    byGroup(timed.filter(({ slot }) => slot === 0)),
    byGroup(placed),
  ];

  const listed = query.fingerprint ? [await currentFingerprint(db, env, query.fingerprint)] : [...current.keys()];
  const groups = (await readGroups(db, env, listed, workspace_id))
    .map((group) => {
      const own = current.get(group.fingerprint);
      return { ...group, class: gravestOf(own) ?? group.class, count: total(own) };
    })
    .filter((group) => isWanted(group.class) && (query.status?.includes(group.status) ?? true))
    .sort((a, b) => b.count - a.count || (a.fingerprint < b.fingerprint ? -1 : 1));
  const { page, next_cursor } = pageOf(groups, query, ({ fingerprint }) => fingerprint);

  const users = await rows(
    db,
    usersRow,
    sql`select fingerprint, count(user_id) from (select distinct fingerprint, user_id from events
        where env = ${env} and fingerprint = any(${array(
          page.map(({ fingerprint }) => fingerprint),
          'text',
        )})
          and time >= ${from} and time < ${to} and ${all(equals(sql`workspace_id`, workspace_id), equals(sql`release`, release))}
        ) met group by 1`,
  );
  const byClass = groupBy(inRange, ({ key }) => parseFailureKey(key).class);
  return {
    from: iso(from),
    to: iso(to),
    bucket,
    starts: starts.map(iso),
    unobserved: spansWithin(gaps, { from, to }),
    counts: Object.fromEntries(CLASSES.map((kind) => [kind, total(byClass.get(kind))])) as FailureList['counts'],
    groups: page.map((group) => {
      const bySlot = groupBy(current.get(group.fingerprint) ?? [], ({ slot }) => slot);
      return {
        ...group,
        previous_count: total(previous.get(group.fingerprint)),
        trend: starts.map((_, slot) => total(bySlot.get(slot + 1))),
        workspaces: new Set(places.get(group.fingerprint)?.map(({ by }) => by)).size,
        users: users.find(({ fingerprint }) => fingerprint === group.fingerprint)?.count ?? 0,
      };
    }),
    next_cursor,
  };
}
