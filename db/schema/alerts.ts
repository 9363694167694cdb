import { pgTable, text } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

/** An environment's rules, as JSON. One without a row has the defaults. */
export const thresholds = pgTable('thresholds', {
  env: text('env').primaryKey(),
  rules: text('rules').notNull(),
  setBy: text('set_by').notNull(),
  setAt: int8('set_at').notNull(),
});
