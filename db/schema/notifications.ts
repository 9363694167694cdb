import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';
import { incidents } from './incidents';

export const channels = pgTable('channels', {
  id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
  kind: text('kind').notNull(),
  name: text('name').notNull(),
  /** JSON: the kind's own fields. The secret ones are encrypted, as is `secret`. */
  config: text('config').notNull(),
  secret: text('secret').notNull(),
  /** Null is no limit. `workspaces`, `owners` and `kinds` are JSON lists. */
  environment: text('environment'),
  workspaces: text('workspaces'),
  owners: text('owners'),
  kinds: text('kinds'),
  groupWaitS: integer('group_wait_s').notNull(),
  escalateAfterS: integer('escalate_after_s'),
  createdAt: int8('created_at').notNull(),
  /** When any message, and when a test, last went through. */
  deliveredAt: int8('delivered_at'),
  testedAt: int8('tested_at'),
  /** The end of the wait that its receiver asked for. */
  heldUntil: int8('held_until').notNull().default(0),
  /** When its address last changed. What happened before says nothing of the present one. */
  changedAt: int8('changed_at').notNull().default(0),
  /** When its receiver answered 410. Messages wait until a test passes or the address changes. */
  disabledAt: int8('disabled_at'),
  /** A deleted channel stays for its log. Its `config` is emptied once its alerts are ended. */
  deletedAt: int8('deleted_at'),
  /** When its firing alerts are next sent again, and the end of the lease while they are. */
  resendAt: int8('resend_at').notNull().default(0),
  resendingUntil: int8('resending_until').notNull().default(0),
  resendFailedAt: int8('resend_failed_at'),
  resendError: text('resend_error'),
  /** JSON: when it gets the weekly digest. */
  digest: text('digest'),
  /** The date of a Monday. No digest is owed for that week, or for an earlier one. */
  digestWeek: text('digest_week').notNull().default(''),
});

/** The alerts that may be firing in an Alertmanager, each with the `workspace_id` label that it began with, or ''. */
export const firingAlerts = pgTable(
  'firing_alerts',
  {
    channel: integer('channel')
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    workspaceId: text('workspace_id').notNull(),
  },
  (table) => [primaryKey({ columns: [table.channel, table.incident, table.workspaceId] })],
);

/** What a channel has been told of an incident, from the first message until the last is decided. */
export const notificationStates = pgTable(
  'notification_states',
  {
    incident: integer('incident')
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    channel: integer('channel')
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    round: integer('round').notNull(),
    acknowledged: boolean('acknowledged').notNull(),
    digest: text('digest').notNull(),
    toldAt: int8('told_at').notNull(),
    pagedAt: int8('paged_at').notNull(),
    /** JSON: the causes that it was told while the incident was unacknowledged. */
    causes: text('causes').notNull().default('[]'),
    /** Of its part, when it was last paged. */
    size: integer('size').notNull().default(0),
    openedSeq: int8('opened_seq').notNull().default(0),
    pagedSeq: int8('paged_seq').notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.incident, table.channel] })],
);

/** The outbox, and afterwards the log. */
export const deliveries = pgTable(
  'deliveries',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    channel: integer('channel')
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    /** Null for a test or a digest. */
    incident: integer('incident').references(() => incidents.id, { onDelete: 'cascade' }),
    reason: text('reason').notNull(),
    /** JSON: the whole message, fixed when it was decided. */
    message: text('message').notNull(),
    status: text('status').notNull().default('pending'),
    createdAt: int8('created_at').notNull(),
    finishedAt: int8('finished_at'),
    /** While a try is under way, the end of its lease. */
    nextTryAt: int8('next_try_at').notNull(),
    /** Also tells a sender whether the lease is still its own. */
    tries: integer('tries').notNull().default(0),
    /** When it first failed, and its latest error. */
    failedAt: int8('failed_at'),
    error: text('error'),
    /** JSON: the recipients who have it, while others do not. */
    reached: text('reached'),
  },
  (table) => [
    index('deliveries_by_channel').on(table.channel, table.id),
    index('deliveries_by_incident').on(table.incident),
    index('deliveries_undelivered').on(table.status, table.channel, table.incident).where(sql`status <> 'delivered'`),
  ],
);

export const deliveryTries = pgTable(
  'delivery_tries',
  {
    delivery: integer('delivery')
      .notNull()
      .references(() => deliveries.id, { onDelete: 'cascade' }),
    number: integer('number').notNull(),
    time: int8('time').notNull(),
    /** Null until its outcome is known. */
    ok: boolean('ok'),
    detail: text('detail'),
  },
  (table) => [primaryKey({ columns: [table.delivery, table.number] })],
);
