import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, row } from '@/db/sql';
import type { Range } from '@/lib/core/time';
import type { Event } from '@/lib/events/event';
import type { EventsQuery } from './events-query';

// Events are read newest first in short statements, so that ingest never waits long behind a search.

export interface Found {
  time: number;
  digest: number;
  event: Event;
}

/** What a statement found, and the time back to which its scan has now left nothing out. */
export interface Step {
  found: Found[];
  reached: number;
}
export type Scan = AsyncGenerator<Step, void>;

/** What all scans of one request share. */
export interface Request {
  db: Db;
  env: string;
  query: EventsQuery;
  now: number;
  span: Range;
  /** The end of a statement on rows named `s`: those of the span that come after the cursor, in order. */
  newestFirst: (within: Range) => SQL;
  /** Called for each statement that searches rows. */
  onWork: () => void;
}

const ROWS = { first: 1000, least: 3000, most: 32_000 };
const STATEMENT_MS = 40;

/** How many rows a statement may read. What a row costs differs a hundredfold between searches. */
export class Pace {
  rows = ROWS.first;

  constructor(private readonly onWork: () => void) {}

  async measure<Result>(statement: Promise<Result>): Promise<Result> {
    const began = performance.now();
    const result = await statement;
    const fitting = this.rows * Math.min(4, STATEMENT_MS / (performance.now() - began));
    this.rows = Math.round(Math.min(ROWS.most, Math.max(ROWS.least, fitting)));
    this.onWork();
    return result;
  }
}

const timeRow = z.object({ time: z.number().nullable() });

/** The one time that a statement gives, or null if it gives no row. */
export const readTime = async (db: Db, statement: SQL): Promise<number | null> =>
  (await row(db, timeRow, sql`select (${statement}) as time`)).time;

/** The time of the row that is `count` from the end of the range, among those that an index has in order. */
export const timeBack = (table: SQL, indexed: SQL, { from, to }: Range, count: number): SQL =>
  sql`select time from ${table} where ${indexed} and time >= ${from} and time < ${to} order by time desc offset ${count} limit 1`;

/**
 * Advances whichever scan is furthest behind, until more than `limit` rows are sure to be the newest.
 * If `mustPause` ends it first, `pausedAt` is the time back to which all was searched.
 */
export async function mergeScans(
  scans: readonly Scan[],
  span: Range,
  limit: number,
  mustPause: () => boolean,
): Promise<{ found: Found[]; pausedAt?: number }> {
  const states = scans.map((scan) => ({ scan, reached: span.to }));
  let newest: Found[] = [];
  for (;;) {
    const [behind] = states.sort((a, b) => b.reached - a.reached);
    if (!behind || behind.reached <= span.from) return { found: newest };
    const found = newest.filter(({ time }) => time >= behind.reached);
    if (found.length > limit) return { found };
    if (behind.reached < span.to && mustPause()) return { found, pausedAt: behind.reached };
    const { value: step } = await behind.scan.next();
    behind.reached = step?.reached ?? span.from;
    newest = [...newest, ...(step?.found ?? [])]
      .sort((a, b) => b.time - a.time || b.digest - a.digest)
      .slice(0, limit + 1);
  }
}
