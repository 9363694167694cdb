import { doublePrecision, integer, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import { int8 } from '../columns';

export const groups = pgTable(
  'groups',
  {
    id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
    env: text('env').notNull(),
    name: text('name').notNull(),
    createdAt: int8('created_at').notNull(),
    /** JSON, as it was saved. The columns below are worked out from it, for queries to join. */
    definition: text('definition').notNull(),
    priority: integer('priority').notNull(),
    owner: text('owner'),
    kind: text('kind').notNull(),
    /** Patterns for `like`. */
    workspaceLike: text('workspace_like'),
    agentLike: text('agent_like'),
    serviceLike: text('service_like'),
    hostLike: text('host_like'),
    labels: jsonb('labels'),
    /** `{workspace_id: {agent_id: true}}` */
    expected: jsonb('expected'),
    stallMs: int8('stall_ms').notNull(),
    retireMs: int8('retire_ms'),
    maxRunMs: int8('max_run_ms'),
    target: doublePrecision('target'),
    /** Of the rules that shape a member's history. 0 for the defaults. */
    rulesDigest: int8('rules_digest').notNull(),
  },
  (table) => [unique('groups_name').on(table.env, table.name)],
);

/** Groups that have changed or gone, while the agents with an id over `after` are yet to be matched anew. */
export const groupMoves = pgTable('group_moves', {
  groupId: integer('group_id').primaryKey(),
  env: text('env').notNull(),
  after: integer('after').notNull(),
});
