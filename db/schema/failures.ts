import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

export const failureGroups = pgTable(
  'failure_groups',
  {
    env: text('env').notNull(),
    fingerprint: text('fingerprint').notNull(),
    class: text('class').notNull(),
    title: text('title').notNull(),
    label: text('label').notNull(),
    createdAt: int8('created_at').notNull(),
    resolvedAt: int8('resolved_at'),
    resolvedIn: text('resolved_in'),
    resolvedBy: text('resolved_by'),
    regressedAt: int8('regressed_at'),
    regressedIn: text('regressed_in'),
    /** The key or outline of the failures that it takes. The fingerprint is the key that it was made with. */
    cause: text('cause'),
    /** The one `error_code` that those failures may have. */
    code: text('code'),
    /** When it last became a defect to page for, as a new one or a regression. */
    newsAt: int8('news_at'),
    /** The rule by which its stored failures are grouped. */
    rule: integer('rule').notNull().default(1),
    /** While it is regrouped: the time and digest of the last failure read, and the first group that took any. */
    regroupedTo: jsonb('regrouped_to').$type<[number, number]>(),
    movedTo: text('moved_to'),
    /** The groups that its failures came from, and that all of them went to. */
    splitFrom: text('split_from'),
    mergedInto: text('merged_into'),
  },
  (table) => [
    primaryKey({ columns: [table.env, table.fingerprint] }),
    unique('failure_groups_cause').on(table.env, table.cause),
  ],
);

/** The first and last time that a workspace saw a group's failure. */
export const occurrences = pgTable(
  'occurrences',
  {
    env: text('env').notNull(),
    fingerprint: text('fingerprint').notNull(),
    workspaceId: text('workspace_id').notNull(),
    firstSeenAt: int8('first_seen_at').notNull(),
    firstRelease: text('first_release'),
    lastSeenAt: int8('last_seen_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.env, table.fingerprint, table.workspaceId] })],
);

/** When each service first used each release. `service` is empty for none. */
export const releases = pgTable(
  'releases',
  {
    env: text('env').notNull(),
    release: text('release').notNull(),
    service: text('service').notNull(),
    firstSeenAt: int8('first_seen_at').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.env, table.release, table.service] }),
    index('releases_by_time').on(table.env, table.firstSeenAt, table.release),
    index('releases_by_service').on(table.env, table.service, table.firstSeenAt, table.release),
  ],
);

/** Commits whose result is unknown, and unresolved recovery entries. Each keeps its evidence, to outlive retention. */
export const needs = pgTable(
  'needs',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    kind: text('kind', { enum: ['commit', 'recovery'] }).notNull(),
    /** An operation's ref, or a recovery entry's commit id. */
    subject: text('subject').notNull(),
    correlationId: text('correlation_id'),
    /** When it last came into the queue, by Rollcall's clock. */
    queuedAt: int8('queued_at').notNull(),
    firstAt: int8('first_at').notNull(),
    latestAt: int8('latest_at').notNull(),
    /** The latest event or recovery entry that raised it, as JSON. */
    evidence: text('evidence').notNull(),
    /** When later evidence settled it. */
    clearedAt: int8('cleared_at'),
    /** What that evidence showed of a commit. Only `committed` is final. */
    clearedAs: text('cleared_as', { enum: ['committed', 'not_committed'] }),
    /** When the finding was made that settles it. Null again once it is reopened. */
    settledAt: int8('settled_at'),
    /** How many attempts its operation had at its last review. Null before the first. */
    attempts: integer('attempts'),
  },
  (table) => [
    unique('needs_subject').on(table.env, table.workspaceId, table.kind, table.subject),
    index('needs_uncleared').on(table.env, table.firstAt).where(sql`cleared_at is null`),
  ],
);

/** The agents that the attempts of an item's operation name. */
export const needAgents = pgTable(
  'need_agents',
  {
    need: integer('need')
      .notNull()
      .references(() => needs.id, { onDelete: 'cascade' }),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    agentId: text('agent_id').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.need, table.agentId] }),
    index('need_agents_by_agent').on(table.env, table.workspaceId, table.agentId),
  ],
);

/** What people found when they looked. Never changed: a later one replaces an earlier one. */
export const findings = pgTable(
  'findings',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    need: integer('need')
      .notNull()
      .references(() => needs.id, { onDelete: 'cascade' }),
    result: text('result', { enum: ['committed', 'not_committed'] }).notNull(),
    note: text('note').notNull(),
    recordedBy: text('recorded_by').notNull(),
    recordedAt: int8('recorded_at').notNull(),
    /** The keys of the attempts that it settles. None, if its author had not seen all that was stored. */
    covers: text('covers').array().notNull(),
  },
  (table) => [index('findings_by_need').on(table.need)],
);

/** Which event gave each workspace its latest `recovery` list. */
export const recoveryLists = pgTable(
  'recovery_lists',
  {
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    time: int8('time').notNull(),
    digest: int8('digest').notNull(),
  },
  (table) => [primaryKey({ columns: [table.env, table.workspaceId] })],
);

/** Worker invocations that Cloudflare ended with a failure, counted by the minute in which they began. */
export const failedInvocations = pgTable(
  'failed_invocations',
  {
    env: text('env').notNull(),
    start: int8('start').notNull(),
    /** Empty when not reported, as is `release`. */
    script: text('script').notNull(),
    release: text('release').notNull(),
    /** Empty in the one row that takes all past a minute's limit. */
    outcome: text('outcome').notNull(),
    count: int8('count').notNull(),
    firstAt: int8('first_at').notNull(),
    lastAt: int8('last_at').notNull(),
  },
  (table) => [
    primaryKey({
      name: 'failed_invocations_pk',
      columns: [table.env, table.start, table.script, table.release, table.outcome],
    }),
  ],
);
