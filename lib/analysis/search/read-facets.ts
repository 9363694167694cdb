import { type SQL, sql } from 'drizzle-orm';
import { type Db, row } from '@/db/sql';
import { firstValues, firstWorkspacesOf, MAX_VALUES } from './known-values';
import { type Facets, facets } from './replies';

const distinct = (values: SQL): SQL =>
  sql`(select coalesce(json_agg(value), '[]') from (
        select distinct value from (${values}) v(value) where value <> '' order by 1 limit ${MAX_VALUES}) d)`;

const facetsRow = facets.omit({ has_data: true });

/** `visible` says which environments the caller may be told of. */
export async function readFacets(db: Db, env: string, visible: (env: string) => boolean): Promise<Facets> {
  const { environments, workspaces, ...others } = await row(
    db,
    facetsRow,
    sql`with seen as materialized (
      select host, service, labels from agents where env = ${env} group by grouping sets (host, service, labels))
    select
      ${distinct(sql`${firstValues('env', sql`agents where true`)} union all ${firstValues('env', sql`rollups where true`)}
        union all select env from senders union all select env from keys where revoked_at is null`)} as environments,
      ${distinct(firstWorkspacesOf(env))} as workspaces,
      ${distinct(sql`select release from releases where env = ${env}`)} as releases,
      ${distinct(sql`select host from seen`)} as hosts,
      ${distinct(sql`select service from seen`)} as services,
      ${distinct(sql`select name from groups where env = ${env}`)} as groups,
      ${distinct(sql`select owner from groups where env = ${env}`)} as owners,
      (select coalesce(json_object_agg(key, texts), '{}') from (
        select key, json_agg(distinct value) as texts
        from (select labels from seen where labels is not null limit ${MAX_VALUES}) sets
          cross join json_each_text(labels::json)
        group by 1 order by 1 limit ${MAX_VALUES}) l) as labels`,
  );
  const known = [...new Set(['production', env, ...environments])];
  return { environments: known.filter(visible), has_data: workspaces.length > 0, workspaces, ...others };
}
