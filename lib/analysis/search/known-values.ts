import { type SQL, sql } from 'drizzle-orm';
import { all, equals } from '@/db/sql';
import { COARSEST } from '@/lib/analysis/rollups/resolutions';

export const MAX_VALUES = 1000;

/** The first values of a column, by hopping along an index rather than reading every row. `source` is a table and its `where`. */
export function firstValues(name: string, source: SQL): SQL {
  const column = sql.identifier(name);
  const after = (value: SQL): SQL => sql`(select ${column} from ${source} and ${column} > ${value} order by 1 limit 1)`;
  return sql`(with recursive hop(value) as (
      select ${after(sql`''`)} union all select ${after(sql`hop.value`)} from hop where value is not null)
    select value as ${column} from hop where value is not null limit ${MAX_VALUES})`;
}

/** Where there are very many values, each has few rows, and reading those is quicker than hopping on. */
const allWorkspaces = (source: SQL): SQL =>
  sql`(with first as ${firstValues('workspace_id', source)},
      last as (select max(workspace_id) as id from first having count(*) = ${MAX_VALUES})
    select * from first
    union all select workspace_id from ${source} and exists (select from last) and workspace_id > (select id from last))`;

function fromEachSource(env: string, only: string | undefined, read: (source: SQL) => SQL): SQL {
  const wanted = all(sql`env = ${env}`, equals(sql`workspace_id`, only));
  const counted = (metric: string): SQL =>
    sql`rollups where ${wanted} and metric = ${metric} and resolution = ${COARSEST}`;
  return sql.join(
    [sql`agents where ${wanted}`, counted('operation'), counted('session_open')].map(read),
    sql` union all `,
  );
}

/** Every `workspace_id` known, or `only` if that is, with repeats. */
export const workspacesOf = (env: string, only?: string): SQL => fromEachSource(env, only, allWorkspaces);

/** Enough of them to hold the first `MAX_VALUES` by name. */
export const firstWorkspacesOf = (env: string): SQL =>
  fromEachSource(env, undefined, (source) => firstValues('workspace_id', source));
