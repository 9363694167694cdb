import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

/** Every heartbeat rewrites its agent's row, so no column that it changes has an index: updates stay on their page. */
export const agents = pgTable(
  'agents',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    agentId: text('agent_id').notNull(),
    createdAt: int8('created_at').notNull(),
    groupId: integer('group_id'),
    /** The least grace among the groups that expect it. */
    expectGraceMs: int8('expect_grace_ms'),
    /** For one that has a row only because it is expected: when it was listed, on the observed clock. */
    listedObserved: int8('listed_observed'),
    /** Of the group rules that its outages and flags follow. They are brought up to date when its group's differs. */
    rulesDigest: int8('rules_digest').notNull().default(0),
    /** When its spans must be counted again, on the observed clock, and from what time on. */
    recountAt: int8('recount_at').default(0),
    recountFrom: int8('recount_from').default(0),
    /** At least the down time in its spans that have ended. */
    downMs: int8('down_ms').notNull().default(0),
    lifecycle: text('lifecycle').notNull().default('active'),
    firstSignalAt: int8('first_signal_at'),
    lastSignalAt: int8('last_signal_at'),
    /** With `last_signal_at` and `release`, the release interval that is not yet in `release_intervals`. */
    releaseSince: int8('release_since'),
    runSince: int8('run_since'),
    since: int8('since'),
    downSince: int8('down_since'),
    dueAt: int8('due_at'),
    dueObserved: int8('due_observed'),
    silenceNoted: boolean('silence_noted').notNull().default(false),
    /** Its last signal is a crash. */
    crashed: boolean('crashed').notNull().default(false),
    stuckAt: int8('stuck_at'),
    retryDueAt: int8('retry_due_at'),
    /** JSON: until when each flag holds. */
    flags: text('flags'),
    /** False while all that is known of it came too late to act on, as imported history does. */
    live: boolean('live').notNull().default(false),
    /** The key that sent its latest signal. */
    keyId: text('key_id'),
    /** With `last_signal_at`, these three are what the fast path changes without rewriting its record. */
    unsaved: integer('unsaved').notNull().default(0),
    blips: integer('blips').notNull().default(0),
    noProgressMs: int8('no_progress_ms').notNull().default(0),
    /** How long after its own time the latest signal arrived. */
    reportDelayMs: int8('report_delay_ms'),
    /** By arrival: when its signals began to come late, and until when that is taken to go on. */
    lateSince: int8('late_since'),
    lateUntil: int8('late_until'),
    fastPathProfile: int8('fast_path_profile'),
    labels: text('labels'),
    host: text('host'),
    service: text('service'),
    release: text('release'),
  },
  (table) => [
    unique('agents_name').on(table.env, table.workspaceId, table.agentId),
    index('agents_by_group').on(table.groupId, table.rulesDigest),
    index('agents_by_first_signal').on(table.env, table.firstSignalAt),
    index('agents_expected').on(table.env).where(sql`expect_grace_ms is not null`),
  ],
);

/**
 * The fold's own state, as JSON. The columns of `agents` from `lifecycle` on are worked out from it. Kept apart, since
 * every heartbeat copies its agent's row, and every list reads them all.
 */
export const agentRecords = pgTable('agent_records', {
  agent: integer('agent')
    .primaryKey()
    .references(() => agents.id, { onDelete: 'cascade' }),
  record: text('record').notNull(),
});

/** The fold's state after every signal up to `through`: where a replay starts. `agent_state` may have to catch up to it. */
export const checkpoints = pgTable(
  'checkpoints',
  { agent: integer('agent').notNull(), through: int8('through').notNull(), agentState: text('agent_state').notNull() },
  (table) => [primaryKey({ columns: [table.agent, table.through] })],
);

export const outages = pgTable(
  'outages',
  {
    agent: integer('agent').notNull(),
    startedAt: int8('started_at').notNull(),
    endedAt: int8('ended_at'),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    ending: text('ending').notNull(),
    attempts: integer('attempts').notNull(),
    gaveUp: boolean('gave_up').notNull(),
    firstReason: text('first_reason'),
    firstHttpStatus: integer('first_http_status'),
    lastReason: text('last_reason'),
    lastHttpStatus: integer('last_http_status'),
    /** Its sender named no instance, so a restart looks like a recovery. */
    noInstanceId: boolean('no_instance_id').notNull(),
    service: text('service'),
    release: text('release'),
  },
  (table) => [
    primaryKey({ columns: [table.agent, table.startedAt] }),
    index('outages_by_start').on(
      table.env,
      table.startedAt,
      table.endedAt,
      table.agent,
      table.ending,
      table.noInstanceId,
    ),
    index('outages_by_end').on(table.env, table.endedAt),
  ],
);

/**
 * The outages that hold a silence or a crash, as JSON, before any group's rules. A group may make such time `away`, and
 * the agent's rows in `outages` are made anew from these when its group changes.
 */
export const rawOutages = pgTable(
  'raw_outages',
  {
    agent: integer('agent').notNull(),
    startedAt: int8('started_at').notNull(),
    endedAt: int8('ended_at'),
    outage: text('outage').notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.startedAt] })],
);

/** Stretches, now over, in which an agent kept reporting on one release. */
export const releaseIntervals = pgTable(
  'release_intervals',
  {
    agent: integer('agent').notNull(),
    startedAt: int8('started_at').notNull(),
    endedAt: int8('ended_at').notNull(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    service: text('service'),
    release: text('release'),
  },
  (table) => [
    primaryKey({ columns: [table.agent, table.startedAt] }),
    index('release_intervals_by_end').on(table.env, table.endedAt),
  ],
);

/** One row: when a process last showed that it could store events, and the sum of all gaps ever. */
export const observation = pgTable('observation', {
  id: boolean('id').primaryKey().default(true),
  seenAt: int8('seen_at').notNull(),
  unobservedMs: int8('unobserved_ms').notNull().default(0),
});

/** Time in which no process could store events. */
export const gaps = pgTable('gaps', {
  endedAt: int8('ended_at').primaryKey(),
  startedAt: int8('started_at').notNull(),
});

/** When Rollcall last answered each key with 429 or 503. */
export const refusals = pgTable('refusals', {
  keyId: text('key_id').primaryKey(),
  refusedAt: int8('refused_at').notNull(),
  /** When this run of refusals began, if it holds more than one. */
  since: int8('since'),
});

/** When it kept doing so. */
export const refusalSpans = pgTable(
  'refusal_spans',
  { keyId: text('key_id').notNull(), startedAt: int8('started_at').notNull(), endedAt: int8('ended_at').notNull() },
  (table) => [
    primaryKey({ columns: [table.keyId, table.startedAt] }),
    index('refusal_spans_by_end').on(table.keyId, table.endedAt),
  ],
);
