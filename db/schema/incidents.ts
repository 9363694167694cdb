import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, pgSequence, pgTable, text, unique } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

/** Numbers the transactions that change incidents. It orders them where replicas' clocks could not. */
export const incidentSeq = pgSequence('incident_seq');

export const incidents = pgTable(
  'incidents',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    kind: text('kind').notNull(),
    owner: text('owner'),
    /** When the trouble began, and when Rollcall opened the incident. */
    startedAt: int8('started_at').notNull(),
    openedAt: int8('opened_at').notNull(),
    resolvedAt: int8('resolved_at'),
    resolution: text('resolution'),
    closedBy: text('closed_by'),
    /** How many agents it has ever held; for other kinds, how many things it is about. */
    size: integer('size').notNull().default(1),
    /** Goes up each time that it doubles after an acknowledgement. */
    round: integer('round').notNull().default(1),
    acknowledgedAt: int8('acknowledged_at'),
    acknowledgedBy: text('acknowledged_by'),
    /** How many unmuted members it had then. */
    acknowledgedSize: integer('acknowledged_size'),
    acknowledgedSeq: int8('acknowledged_seq'),
    /** All that keeps it open is muted, or was at its end. */
    muted: boolean('muted').notNull().default(false),
    /** For agents: the fleet's size and the factors, as JSON, as they were when the incident gathered. */
    population: integer('population').notNull().default(0),
    factors: text('factors').notNull().default('[]'),
    factorsAt: int8('factors_at'),
    /** Worked out from its members, so that a list reads none. The words hold nothing private. `figures` is JSON. */
    workspaceId: text('workspace_id'),
    title: text('title'),
    summary: text('summary'),
    path: text('path'),
    figures: text('figures'),
    /** When those were last worked out, and when they next are. */
    settledAt: int8('settled_at'),
    settleAt: int8('settle_at'),
    /** When a message may next be due. */
    planAt: int8('plan_at'),
  },
  (table) => [
    index('incidents_by_start').on(table.env, table.startedAt),
    index('incidents_open').on(table.env, table.kind).where(sql`resolved_at is null`),
    index('incidents_to_settle').on(table.settleAt).where(sql`settle_at is not null`),
    index('incidents_to_plan').on(table.planAt).where(sql`plan_at is not null`),
  ],
);

/** An agent or an alert in an incident, with one row for each cause that it had there. */
export const members = pgTable(
  'members',
  {
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    env: text('env').notNull(),
    kind: text('kind').notNull(),
    /** Null for an alert. */
    agent: integer('agent'),
    /** An agent's or a pool's name, a workspace, a fingerprint, or the id of a need or a sender. */
    subject: text('subject').notNull(),
    /** Empty for trouble that is in no workspace. */
    workspaceId: text('workspace_id').notNull(),
    cause: text('cause').notNull(),
    groupName: text('group_name'),
    /** When its trouble began. It tells one occurrence of an alert's subject from the next. */
    downAt: int8('down_at').notNull(),
    joinedAt: int8('joined_at').notNull(),
    joinedSeq: int8('joined_seq').notNull().default(0),
    /** It is in trouble now. One that is back or stopped stays for 2 minutes, from `back_at`. */
    firing: boolean('firing').notNull().default(true),
    backAt: int8('back_at'),
    /** The agent has a later row in this incident, with another cause. Leave this one out when counting agents. */
    replaced: boolean('replaced').notNull().default(false),
    /** The mute that covers it, or did when it left. `muted_seq` is null if it was muted from the start. */
    mute: integer('mute'),
    mutedSeq: int8('muted_seq'),
    unmutedSeq: int8('unmuted_seq'),
    /** When it stopped holding the incident open, and how: a resolution, or `moved` to another owner. */
    leftAt: int8('left_at'),
    leftSeq: int8('left_seq'),
    ending: text('ending'),
    /** An agent as it was when it joined: a rollback must not erase the release that failed. */
    release: text('release'),
    host: text('host'),
    labels: text('labels'),
    firstReason: text('first_reason'),
    firstHttpStatus: integer('first_http_status'),
    /** An agent as it is, or was when it left. */
    state: text('state'),
    plight: text('plight'),
    lastCause: text('last_cause'),
    /** An alert's words, with `latest` for how it stands now, and the page that shows it. */
    title: text('title'),
    summary: text('summary'),
    latest: text('latest'),
    path: text('path'),
    /** Its rule's limit when it fired: a share of failures, or a pool's `min_online`. */
    allowed: doublePrecision('allowed'),
    /** A defect that has just paged accounts for it. */
    inhibited: boolean('inhibited').notNull().default(false),
  },
  (table) => [
    unique('members_key')
      .on(table.incident, table.agent, table.subject, table.workspaceId, table.cause)
      .nullsNotDistinct(),
    index('members_by_agent').on(table.agent).where(sql`agent is not null`),
    index('members_by_subject').on(table.env, table.kind, table.subject, table.workspaceId).where(sql`agent is null`),
    index('members_open_alerts').on(table.kind, table.workspaceId).where(sql`agent is null and left_at is null`),
  ],
);

/** When an agent is next judged. Ingest only adds rows, so it never waits for the job that takes them. */
export const agentChecks = pgTable(
  'agent_checks',
  { agent: integer('agent').notNull(), dueAt: int8('due_at').notNull() },
  (table) => [index('agent_checks_by_time').on(table.dueAt), index('agent_checks_by_agent').on(table.agent)],
);

/** One row: when all agents were last read for deadlines, and digests of the rules and mutes that were then in force. */
export const sweep = pgTable('sweep', {
  id: boolean('id').primaryKey().default(true),
  sweptAt: int8('swept_at').notNull(),
  rules: text('rules').notNull(),
  mutes: text('mutes').notNull(),
});

/** What happened to an incident, and what people said of it. */
export const incidentLog = pgTable(
  'incident_log',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    time: int8('time').notNull(),
    kind: text('kind', {
      enum: ['opened', 'acknowledged', 'doubled', 'muted', 'unmuted', 'note', 'resolved'],
    }).notNull(),
    author: text('author'),
    text: text('text'),
  },
  (table) => [index('incident_log_by_incident').on(table.incident)],
);
