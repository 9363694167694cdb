import { bigserial, boolean, index, integer, pgTable, primaryKey, smallint, text, uuid } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

/**
 * The signals of past days. A row holds up to 240, of one hour and one block of 32 agents, oldest first, and never changes.
 * Partitioned by day on `hour`.
 */
export const packs = pgTable(
  'packs',
  {
    id: bigserial('id', { mode: 'number' }).notNull(),
    hour: int8('hour').notNull(),
    firstTime: int8('first_time').notNull(),
    lastTime: int8('last_time').notNull(),
    /** A bit for each slot that has a signal here. */
    members: int8('members').notNull(),
    block: integer('block').notNull(),
    /** Milliseconds into the hour. */
    offsets: integer('offsets').array().notNull(),
    /** The agent's place in its block. */
    slots: smallint('slots').array().notNull(),
    digests: int8('digests').array().notNull(),
    profiles: int8('profiles').array().notNull(),
    /** Null if all are heartbeats. */
    heartbeats: boolean('heartbeats').array(),
    /** Cut out of `rests`, where they would take more than twice the room. */
    uuids: uuid('uuids').array().notNull(),
    rests: text('rests').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.id, table.hour] }),
    index('packs_by_block').on(table.block, table.hour),
    index('packs_by_time').on(table.lastTime, table.firstTime),
  ],
);

/** Where signals wait to be packed. A trigger on each past day of `signals` adds those that come late. */
export const packQueue = pgTable(
  'pack_queue',
  { hour: int8('hour').notNull(), block: integer('block').notNull() },
  (table) => [index('pack_queue_in_order').on(table.hour, table.block)],
);
