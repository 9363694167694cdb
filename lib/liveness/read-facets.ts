import { type SQL, sql } from 'drizzle-orm';
import { type Db, rows } from '@/db/sql';
import { ALL_WORKSPACES } from '@/lib/tallies/grains';
import { DAY } from '@/lib/time';
import type { Facets } from './replies';

const MAX_VALUES = 1000;

const distinct = (values: SQL): SQL =>
  sql`(select coalesce(json_agg(value), '[]') from (
        select distinct value from (${values}) v(value) where value <> '' order by 1 limit ${MAX_VALUES}) d)`;

const daily = (env: string): SQL =>
  sql`tallies where env = ${env} and metric in ('operation', 'session_open') and grain = ${DAY}`;

/** Every `workspace_id` known, with repeats and `ALL_WORKSPACES` among them. */
export const workspacesOf = (env: string): SQL =>
  sql`select workspace_id from agents where env = ${env} union all select workspace_id from ${daily(env)}`;

/** `visible` says which environments the caller may be told of. */
export async function readFacets(db: Db, env: string, visible: (env: string) => boolean): Promise<Facets> {
  // Hops along the index from one environment to the next, rather than reading every tally.
  const tallied = sql`with recursive hop(env) as (
      select min(env) from tallies
      union all select (select min(env) from tallies where env > hop.env) from hop where env is not null)
    select env from hop`;
  const [found] = await rows<Omit<Facets, 'has_data'>>(
    db,
    sql`select
      ${distinct(sql`select env from agents union all (${tallied})`)} as environments,
      ${distinct(workspacesOf(env))} as workspaces,
      ${distinct(sql`select release from agents where env = ${env}
        union all select release from stints where env = ${env}
        union all select release from outages where env = ${env}
        union all select release from ${daily(env)} and workspace_id = ${ALL_WORKSPACES}`)} as releases,
      ${distinct(sql`select host from agents where env = ${env}`)} as hosts`,
  );
  const { environments = [], workspaces = [], releases = [], hosts = [] } = found ?? {};
  const known = [...new Set(['production', env, ...environments])];
  return { environments: known.filter(visible), has_data: workspaces.length > 0, workspaces, releases, hosts };
}
