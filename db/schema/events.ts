import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

// Drizzle cannot say so, but `signals` and `events` are partitioned by day on `time`: see the first migration.

/** Heartbeats and reconnects, as narrow rows: what seldom changes is in `profiles`. */
export const signals = pgTable(
  'signals',
  {
    time: int8('time').notNull(),
    digest: int8('digest').notNull(),
    profile: int8('profile').notNull(),
    agent: integer('agent').notNull(),
    heartbeat: boolean('heartbeat').notNull(),
    rest: text('rest').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.agent, table.time, table.digest] }),
    index('signals_by_time').on(table.time),
  ],
);

/** The fields that an agent's signals of one day share. */
export const profiles = pgTable(
  'profiles',
  {
    day: int8('day').notNull(),
    digest: int8('digest').notNull(),
    agent: integer('agent').notNull(),
    outcome: text('outcome').notNull(),
    release: text('release'),
    fields: text('fields').notNull(),
  },
  (table) => [primaryKey({ columns: [table.day, table.agent, table.digest] })],
);

/** Every event but heartbeats, whole. */
export const events = pgTable(
  'events',
  {
    time: int8('time').notNull(),
    digest: int8('digest').notNull(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id').notNull(),
    event: text('event').notNull(),
    outcome: text('outcome').notNull(),
    agentId: text('agent_id'),
    release: text('release'),
    operationId: text('operation_id'),
    correlationId: text('correlation_id'),
    userId: text('user_id'),
    itemId: text('item_id'),
    /** The group of an operation that did not succeed. */
    fingerprint: text('fingerprint'),
    /** What an operation's attempt shows about its write; null for other events. */
    wrote: text('wrote'),
    /** The `metric:key` of each rollup that it adds to, so that a range's ragged edges count just as rollups do. */
    rollupKeys: text('rollup_keys').array().notNull(),
    body: text('body').notNull(),
  },
  (table) => [
    index('events_by_time').on(table.env, table.time),
    index('events_by_workspace').on(table.workspaceId, table.time),
    index('events_by_operation').on(table.operationId).where(sql`operation_id is not null`),
    index('events_by_correlation').on(table.correlationId).where(sql`correlation_id is not null`),
    // With the user, so that counting those whom a failure met reads no event.
    index('events_by_failure')
      .on(table.env, table.fingerprint, table.time, table.userId)
      .where(sql`fingerprint is not null`),
    index('events_by_agent').on(table.agentId, table.time).where(sql`agent_id is not null`),
    index('events_by_item').on(table.itemId, table.time).where(sql`item_id is not null`),
    // Operations that succeeded are most of all events, and `events_by_time` finds them.
    index('events_by_outcome')
      .on(table.env, table.event, table.outcome, table.time)
      .where(sql`event <> 'workspace_operation' or outcome <> 'success'`),
  ],
);

/** Identities that the key of `signals` cannot guard. By time, so that new keys land together; 0 is no time. */
export const identities = pgTable(
  'identities',
  {
    /** Those of signals are forgotten sooner. */
    ofSignal: boolean('of_signal').notNull(),
    sentTime: int8('sent_time').notNull(),
    identity: uuid('identity').notNull(),
    storedTime: int8('stored_time').notNull(),
  },
  (table) => [primaryKey({ columns: [table.ofSignal, table.sentTime, table.identity] })],
);

/**
 * Counts by quarter hour, day and eight days, for each workspace and, under the empty name, for all of them.
 * Partitioned in the first migration, so that the few rows that a long range reads lie together.
 */
export const rollups = pgTable(
  'rollups',
  {
    start: int8('start').notNull(),
    count: int8('count').notNull(),
    resolution: integer('resolution').notNull(),
    env: text('env').notNull(),
    metric: text('metric').notNull(),
    workspaceId: text('workspace_id').notNull(),
    release: text('release').notNull(),
    /** Empty for none, and in `named`, whose long keys leave no room for it in the index. */
    service: text('service').notNull(),
    key: text('key').notNull(),
  },
  (table) => [
    primaryKey({
      name: 'rollups_key',
      columns: [
        table.env,
        table.metric,
        table.resolution,
        table.workspaceId,
        table.start,
        table.release,
        table.service,
        table.key,
      ],
    }),
    // For reads across all workspaces.
    index('rollups_by_start').on(table.env, table.metric, table.resolution, table.start).where(sql`metric <> 'named'`),
  ],
);

/** For each partitioned table and `spans`, the time before which retention has dropped rows. For `identities`, how far packing has come. */
export const horizons = pgTable('horizons', {
  name: text('name').primaryKey(),
  droppedBefore: int8('dropped_before').notNull(),
});
