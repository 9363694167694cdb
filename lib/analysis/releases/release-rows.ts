import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { NO_SERVICE } from '@/lib/events/service';
import type { ReleaseList } from './replies';

export const releaseRow = z.object({ release: z.string(), service: z.string(), firstSeenAt: z.number() });
export type ReleaseRow = z.infer<typeof releaseRow>;

/** The `limit` rows of `releases r` that meet `condition` and appeared last, or with `asc` first. */
export const releasesWhere = (env: string, condition: SQL, limit: number, order: 'asc' | 'desc' = 'desc'): SQL =>
  sql`(select release, service, first_seen_at as "firstSeenAt" from releases r where env = ${env} and ${condition}
       order by first_seen_at ${sql.raw(order)}, release ${sql.raw(order)} limit ${limit})`;

const MOST_SERVICES = 1000;
const serviceRow = z.object({ service: z.string(), comparable: z.boolean() });

/** The one with the most recent rollout first. It hops along the index, and reads two releases of each. */
export async function readServices(db: Db, env: string): Promise<ReleaseList['services']> {
  const found = await rows(
    db,
    serviceRow,
    sql`with recursive hop(service) as (
          select min(service) from releases where env = ${env}
          union all
          select (select min(service) from releases where env = ${env} and service > hop.service)
          from hop where service is not null)
        select known.service, count(*) > 1 as comparable
        from (select service from hop limit ${MOST_SERVICES}) known
          cross join lateral ${releasesWhere(env, sql`r.service = known.service`, 2)} latest
        group by 1 order by max("firstSeenAt") desc, max(release) desc, 1`,
  );
  return found.map(({ service, comparable }) => ({ service: service === NO_SERVICE ? null : service, comparable }));
}
