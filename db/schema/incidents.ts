import { sql } from 'drizzle-orm';
import { index, integer, pgTable, primaryKey, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

export const incidents = pgTable(
  'incidents',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    kind: text('kind').notNull(),
    /** When the trouble began, and when Rollcall opened the incident. */
    startedAt: int8('started_at').notNull(),
    openedAt: int8('opened_at').notNull(),
    resolvedAt: int8('resolved_at'),
    /** How many agents it has ever held; for other kinds, how many things it is about. */
    size: integer('size').notNull().default(1),
    /** Goes up each time that it pages anew. */
    round: integer('round').notNull().default(1),
    acknowledgedAt: int8('acknowledged_at'),
    acknowledgedBy: text('acknowledged_by'),
    acknowledgedSize: integer('acknowledged_size'),
    /** For agents: the fleet's size and the factors, as JSON, as they were when the incident gathered. */
    population: integer('population').notNull().default(0),
    factors: text('factors').notNull().default('[]'),
    factorsAt: int8('factors_at'),
    /** For other kinds: what it is about, in words that hold nothing private, and the page that shows it. */
    subject: text('subject'),
    workspaceId: text('workspace_id'),
    title: text('title'),
    summary: text('summary'),
    path: text('path'),
  },
  (table) => [
    index('incidents_by_start').on(table.env, table.startedAt),
    uniqueIndex('incidents_open').on(table.env, table.kind, table.subject).where(sql`resolved_at is null`),
  ],
);

/** An agent in an incident, as it was when it joined: a rollback must not erase the release that failed. */
export const members = pgTable(
  'members',
  {
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    agent: integer('agent').notNull(),
    downAt: int8('down_at').notNull(),
    release: text('release'),
    host: text('host'),
    labels: text('labels'),
    firstReason: text('first_reason'),
    firstHttpStatus: integer('first_http_status'),
    /** When it stopped holding the incident open, and its state then. */
    leftAt: int8('left_at'),
    leftState: text('left_state'),
  },
  (table) => [
    primaryKey({ columns: [table.incident, table.agent] }),
    index('members_by_agent').on(table.agent),
    index('members_remaining').on(table.incident).where(sql`left_at is null`),
  ],
);

/** What happened to an incident, and what people said of it. */
export const incidentLog = pgTable(
  'incident_log',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    time: int8('time').notNull(),
    kind: text('kind', { enum: ['opened', 'acknowledged', 'doubled', 'note', 'resolved'] }).notNull(),
    author: text('author'),
    text: text('text'),
  },
  (table) => [index('incident_log_by_incident').on(table.incident)],
);
