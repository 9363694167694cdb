import { boolean, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

/** The availability that `/metrics` shows. One replica works it out, so that all show the same. */
export const metricWindows = pgTable(
  'metric_windows',
  {
    env: text('env').notNull(),
    /** Its windows end at the last multiple of this before `as_of`. */
    stepMs: integer('step_ms').notNull(),
    asOf: int8('as_of').notNull(),
    groupsDigest: text('groups_digest').notNull(),
    catchingUp: boolean('catching_up').notNull(),
    /** JSON. */
    sums: text('sums').notNull(),
  },
  (table) => [primaryKey({ name: 'metric_windows_pk', columns: [table.env, table.stepMs] })],
);
