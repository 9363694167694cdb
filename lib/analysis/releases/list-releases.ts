import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, contains, type Db, equals, rows } from '@/db/sql';
import { scopeFilter } from '@/lib/agents/group-rules/scope';
import { sortReleases } from '@/lib/analysis/classify/release-order';
import { badCursor } from '@/lib/core/api/cursor';
import { name, paging } from '@/lib/core/api/queries';
import { repair } from '@/lib/core/text/clean';
import { askedService } from '@/lib/events/service';
import { countRunning, withAdoption } from './adoption';
import { type ReleaseRow, readServices, releaseRow } from './release-rows';
import type { ReleaseList } from './replies';

/** A workspace, a group or an owner narrows adoption, not the list. */
export const releasesQuery = z.object({
  ...paging,
  q: name.optional().describe('Part of a release’s name.'),
  release: name.optional(),
  workspace_id: name.optional(),
  ...scopeFilter,
});

const cursorOf = ({ firstSeenAt, release }: ReleaseRow): string =>
  `${firstSeenAt}_${Buffer.from(release).toString('base64url')}`;

function beyond(cursor: string): SQL {
  const [, time, encoded] = /^(\d{1,15})_([\w-]+)$/.exec(cursor) ?? [];
  if (!encoded) throw badCursor();
  const release = repair(Buffer.from(encoded, 'base64url').toString());
  return sql`(first_seen_at, release) < (${Number(time)}::bigint, ${release})`;
}

/** Of a name that several services use, the earliest counts. `offset` keeps it a look-up for each row that is read. */
const IS_FIRST_USE = sql`not exists (select from releases other where (other.env, other.release) = (r.env, r.release)
  and (other.first_seen_at, other.service) < (r.first_seen_at, r.service) offset 0)`;

/** Pages go by first appearance, which an index can follow. Each is then put in the order of its names. */
export async function listReleases(db: Db, env: string, query: z.infer<typeof releasesQuery>): Promise<ReleaseList> {
  const { limit, cursor } = query;
  const service = askedService(query);
  const matching = all(
    equals(sql`release`, query.release),
    contains(sql`release`, query.q),
    cursor === undefined ? undefined : beyond(cursor),
    equals(sql`service`, service),
  );
  // Sorted first, so that even a plan from stale statistics checks only the rows that it returns.
  const found = await rows(
    db,
    releaseRow,
    sql`select release, service, first_seen_at as "firstSeenAt"
        from (select * from releases where env = ${env} and ${matching} order by first_seen_at desc, release desc offset 0) r
        where ${service === undefined ? IS_FIRST_USE : sql`true`}
        order by first_seen_at desc, release desc limit ${limit + 1}`,
  );
  const last = found[limit - 1];
  return {
    releases: sortReleases(found.slice(0, limit))
      .reverse()
      .map(withAdoption(await countRunning(db, env, query))),
    services: await readServices(db, env),
    next_cursor: last && found.length > limit ? cursorOf(last) : null,
  };
}
