import { type SQL, sql } from 'drizzle-orm';
import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import type { z } from 'zod';

/** A database or an open transaction, on either driver. Both return `int8` and `numeric` as numbers. */
export type Db = PgDatabase<PgQueryResultHKT>;

/** Each driver wraps the rows in its own way. */
async function run(db: Db, statement: SQL): Promise<unknown[]> {
  const result = (await db.execute(statement)) as unknown[] | { rows: unknown[] };
  return Array.isArray(result) ? result : result.rows;
}

function parseRow<Row>(shape: z.ZodType<Row>, found: unknown): Row {
  const parsed = shape.safeParse(found);
  if (parsed.success) return parsed.data;
  // Only the column and the kind of fault: a value may be secret, and so may a key inside one.
  const faults = new Set(parsed.error.issues.map(({ path, code }) => `${String(path[0])} (${code})`));
  throw new Error(`A query returned an unexpected value in column ${[...faults].join(', ')}.`);
}

/**
 * Runs a statement that Drizzle's query builder does not suit, and checks each row against `shape`.
 * Keep `shape` in a module-level constant, because zod compiles each instance.
 */
export async function rows<Row>(db: Db, shape: z.ZodType<Row>, statement: SQL): Promise<Row[]> {
  return (await run(db, statement)).map((found) => parseRow(shape, found));
}

/** As `rows`, for a statement that always returns one row. */
export async function row<Row>(db: Db, shape: z.ZodType<Row>, statement: SQL): Promise<Row> {
  return only(await rows(db, shape, statement));
}

/** The row of a query that always returns one. */
export function only<Row>(found: readonly Row[]): Row {
  const [first] = found;
  if (first === undefined || found.length > 1) throw new Error(`A query returned ${found.length} rows instead of one.`);
  return first;
}

export async function hasRows(db: Db, statement: SQL): Promise<boolean> {
  return (await run(db, statement)).length > 0;
}

/** `json` is text that holds JSON. */
type ColumnType = 'text' | 'json' | 'int' | 'bigint' | 'boolean' | 'uuid' | 'float8' | 'jsonb';
type Cell = string | number | boolean | null | undefined;
export type Columns<Item> = Record<string, [ColumnType, (item: Item) => Cell]>;

/**
 * One array parameter. Written as a literal, so that the drivers' own array handling plays no part.
 * Never cast it by way of `text`: that is no constant, and a filter would parse it anew for every row.
 */
export function array(cells: readonly Cell[], type: ColumnType): SQL {
  // JSON is full of quotes, which are costly to escape, but never holds a raw control character, and is never `-`.
  if (type === 'json') return sql`string_to_array(${cells.map((cell) => cell ?? '-').join('\x1f')}, chr(31), '-')`;
  return sql`${arrayLiteral(cells)}${sql.raw(`::${type}[]`)}`;
}

/** Where JSON and an array literal differ: the latter takes a control character as it is. */
const unescaped = (sequence: string): string => (sequence === '\\\\' ? sequence : JSON.parse(`"${sequence}"`));

export const arrayLiteral = (cells: readonly Cell[]): string =>
  `{${JSON.stringify(cells)
    .slice(1, -1)
    .replace(/\\(?:u.{4}|[^"])/g, unescaped)}}`;

/** One parameter a column, however many items there are. */
export function arrays<Item>(items: readonly Item[], columns: Columns<Item>): SQL {
  return sql.join(
    Object.values(columns).map(([type, read]) => array(items.map(read), type)),
    sql.raw(', '),
  );
}

/** A list as a table named `alias`. */
export function unnest<Item>(alias: string, items: readonly Item[], columns: Columns<Item>): SQL {
  return sql`unnest(${arrays(items, columns)}) as ${sql.raw(`${alias}(${Object.keys(columns).join(', ')})`)}`;
}

/** Joins the conditions that apply with `and`. */
export function all(...conditions: (SQL | undefined)[]): SQL {
  return sql.join(
    [sql`true`, ...conditions.flatMap((condition) => (condition ? [sql`(${condition})`] : []))],
    sql` and `,
  );
}

/** `column = value`, or no condition when the filter is not set. */
export function equals(column: SQL, value: string | number | boolean | undefined): SQL | undefined {
  return value === undefined ? undefined : sql`${column} = ${value}`;
}

/** A case-blind substring search in which `%` and `_` are plain text. */
export function contains(column: SQL, text: string | undefined): SQL | undefined {
  if (!text) return undefined;
  // Changing the case of ASCII letters alone is several times as quick, and is all that ASCII text needs.
  return /^[ -~]+$/.test(text)
    ? sql`strpos(lower((${column}) collate "C"), ${text.toLowerCase()}) > 0`
    : sql`strpos(lower(${column}), lower(${text})) > 0`;
}

/** `insert into table (columns) select … from` a list that is named `item`, for the caller to add to. */
export function insertFrom<Item>(table: string, items: readonly Item[], columns: Columns<Item>): SQL {
  return sql`insert into ${sql.raw(`${table} (${Object.keys(columns).join(', ')})`)} select * from ${unnest('item', items, columns)}`;
}

/**
 * Deletes the rows `o` of an unpartitioned table that fit a row of `list`, by one look-up each. Given a plain join, the
 * planner reads a table of 100,000 rows for a list of 1,000. Nobody else may be updating those rows.
 */
export const deleteFor = (list: SQL, table: string, fits: SQL): SQL =>
  sql`delete from ${sql.raw(table)} o where ctid = any(array(
    select address from ${list} cross join lateral (select ctid as address from ${sql.raw(table)} o where ${fits} offset 0) found))`;

export async function insertAll<Item>(
  db: Db,
  table: string,
  items: readonly Item[],
  columns: Columns<Item>,
): Promise<void> {
  if (items.length > 0) await db.execute(insertFrom(table, items, columns));
}
