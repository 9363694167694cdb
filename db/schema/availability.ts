import { sql } from 'drizzle-orm';
import { index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';
import { groups } from './groups';

/** What the fold saw besides outages, before any group's rules: stops, retirements, refusals, pauses and runs. */
export const rawSpans = pgTable(
  'raw_spans',
  {
    agent: integer('agent').notNull(),
    kind: text('kind').notNull(),
    startedAt: int8('started_at').notNull(),
    endedAt: int8('ended_at').notNull(),
    release: text('release'),
    progressAt: int8('progress_at'),
    longestMs: int8('longest_ms'),
  },
  (table) => [index('raw_spans_by_agent').on(table.agent, table.endedAt)],
);

/** Each agent's expected time under today's groups, in spans that do not overlap. A scheduled agent has its due runs. */
export const spans = pgTable(
  'spans',
  {
    agent: integer('agent').notNull(),
    /** 0 for none. */
    groupId: integer('group_id').notNull(),
    startedAt: int8('started_at').notNull(),
    /** The largest safe integer while it goes on. */
    endedAt: int8('ended_at').notNull(),
    /** The same two on the observed clock. */
    observedFrom: int8('observed_from').notNull(),
    observedTo: int8('observed_to').notNull(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    kind: text('kind').notNull(),
    /** These three are empty for none. */
    service: text('service').notNull(),
    cause: text('cause').notNull(),
    release: text('release').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.agent, table.startedAt] }),
    index('spans_by_start').on(table.env, table.startedAt),
    index('spans_by_end').on(table.env, table.endedAt),
    index('spans_down').on(table.env, table.endedAt).where(sql`cause <> ''`),
    index('spans_by_group').on(table.groupId, table.endedAt).where(sql`group_id <> 0`),
  ],
);

/** The starts and ends of spans, added up. So a span that goes on needs no write. */
export const spanRollups = pgTable(
  'span_rollups',
  {
    resolution: integer('resolution').notNull(),
    groupId: integer('group_id').notNull(),
    start: int8('start').notNull(),
    /** Starts less ends. */
    change: int8('change').notNull(),
    /** The times of the starts less those of the ends, on the observed clock. */
    times: int8('times').notNull(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    kind: text('kind').notNull(),
    service: text('service').notNull(),
    cause: text('cause').notNull(),
    release: text('release').notNull(),
  },
  (t) => [
    primaryKey({
      name: 'span_rollups_pk',
      columns: [t.env, t.resolution, t.workspaceId, t.start, t.groupId, t.kind, t.service, t.cause, t.release],
    }),
  ],
);

/** When a pool had fewer than `min_online` members online. */
export const poolRollups = pgTable('pool_rollups', {
  pool: integer('pool')
    .primaryKey()
    .references(() => groups.id, { onDelete: 'cascade' }),
  minOnline: integer('min_online').notNull(),
  /** It holds only for the time before this. */
  through: int8('through').notNull(),
  /** JSON: the start and the end of each stretch, in one list. */
  short: text('short').notNull(),
});

/** The outages that began on a day, packed. Bursts and counts of agents cannot be added up, so each keeps a few bytes. */
export const outageDays = pgTable(
  'outage_days',
  {
    env: text('env').notNull(),
    day: int8('day').notNull(),
    service: text('service').notNull(),
    release: text('release').notNull(),
    packed: text('packed').notNull(),
  },
  (table) => [index('outage_days_by_day').on(table.env, table.day)],
);

/** The days that `outage_days` is behind on. Writers only add rows, so none waits for another. */
export const outageChanges = pgTable('outage_changes', { env: text('env').notNull(), day: int8('day').notNull() });
