import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { LogKind } from './vocabulary';

/** Runs a statement that changes incidents and returns their `id`, and logs `kind` for each. Returns `incident`. */
export function logged(
  change: SQL,
  kind: LogKind,
  time: number,
  author: string | null = null,
  text: string | null = null,
): SQL {
  return sql`with changed as (${change})
    insert into incident_log (incident, time, kind, author, text)
    select id, ${time}::bigint, ${kind}::text, ${author}::text, ${text}::text from changed returning incident`;
}

/** Logs `kind` for one incident. */
export const logEntry = (id: number, kind: LogKind, time: number, author?: string | null, text?: string | null): SQL =>
  logged(sql`select ${id}::int as id`, kind, time, author, text);

/** A row of `logged`. */
export const loggedRow = z.object({ incident: z.number() });
