import { type SQL, sql } from 'drizzle-orm';
import type { incidents } from '@/db/schema/incidents';
import { all, array } from '@/db/sql';

export type IncidentRow = typeof incidents.$inferSelect;

/** The share of an incident that is described: all of it on a page, and its own in a channel's messages. */
export interface Part {
  /** Null is all. */
  workspaces: readonly string[] | null;
  /** Muted members are left out, except those that were muted after this sequence number. Null leaves none out. */
  mutedAfter: number | null;
}

export const WHOLE: Part = { workspaces: null, mutedAfter: null };

export const inWorkspaces = (column: SQL, { workspaces }: Part): SQL | undefined =>
  workspaces ? sql`${column} = any(${array(workspaces, 'text')})` : undefined;

/** A condition on `members m`. */
export const inPart = (part: Part): SQL =>
  all(
    sql`not m.replaced`,
    inWorkspaces(sql`m.workspace_id`, part),
    part.mutedAfter === null ? undefined : sql`m.mute is null or m.muted_seq > ${part.mutedAfter}`,
  );
