import { index, integer, pgTable, text, unique } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';
import { incidents } from './incidents';

/** A weekly window. It acts only through the rows that it adds to `mutes`, one for each window. */
export const repeatingMutes = pgTable(
  'repeating_mutes',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    name: text('name').notNull(),
    /** JSON, as it was saved. */
    definition: text('definition').notNull(),
    author: text('author').notNull(),
    /** Every window that starts before this has been added. */
    plannedUntil: int8('planned_until').notNull(),
  },
  (table) => [unique('repeating_mutes_name').on(table.env, table.name)],
);

/** Keeps notifications back for whatever fits all of its set columns. */
export const mutes = pgTable(
  'mutes',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    workspaceId: text('workspace_id'),
    agentId: text('agent_id'),
    labelName: text('label_name'),
    labelValue: text('label_value'),
    startsAt: int8('starts_at').notNull(),
    endsAt: int8('ends_at').notNull(),
    note: text('note').notNull(),
    author: text('author').notNull(),
    incident: integer('incident').references(() => incidents.id, { onDelete: 'cascade' }),
    release: text('release'),
    groupName: text('group_name'),
    owner: text('owner'),
    /** The name of the repeating mute whose window it is. */
    repeating: text('repeating'),
  },
  (table) => [index('mutes_by_end').on(table.endsAt), index('mutes_by_incident').on(table.incident)],
);
