import { z } from 'zod';
import { KINDS } from '@/lib/agents/group-rules/definition';
import { STATES } from '@/lib/agents/liveness/states';
import { BUCKETS, count, instant, nextCursor, span } from '@/lib/core/api/replies';

const text = z.string().nullable();
const stateCounts = z.record(z.enum(STATES), count);

export const group = z.object({
  name: z.string(),
  match: z.object({
    workspace_id: z.string().optional(),
    agent_id: z.string().optional(),
    service: z.string().optional(),
    host: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
  priority: z.int(),
  owner: text,
  grace_s: count,
  expect: z.array(z.string()),
  min_online: count.nullable(),
  may_sleep: z.boolean(),
  schedule: z.object({ cron: z.string(), tz: z.string(), max_run_s: count.nullable() }).nullable(),
  stall_after_s: count,
  retire_after_s: count.nullable(),
  target: z.number().nullable(),
  /** Follows from `min_online`, `may_sleep` and `schedule`. */
  kind: z.enum(KINDS),
  counts: stateCounts,
  /** How many of the online members carry a flag that casts doubt on that. */
  doubtful: count,
  /** Only about the pool's size. `ok` says nothing of the members: read `counts`. */
  status: z.enum(['ok', 'short']),
  next_run_at: instant.nullable(),
  /** Some members' past outages do not follow the group's rules yet. */
  catching_up: z.boolean(),
});
export type Group = z.infer<typeof group>;

export const groupList = z.object({
  as_of: instant,
  groups: z.array(group),
  /** The agents that are in no group. */
  ungrouped: group.pick({ counts: true, doubtful: true, catching_up: true }),
});
export type GroupList = z.infer<typeof groupList>;

export const groupPreview = z.object({
  /** The agents that fit, retired ones included. */
  total: count,
  /** Those of them that it would get, since no other group comes first. */
  members: count,
  /** The first 20, members first. */
  agents: z.array(
    z.object({
      workspace_id: z.string(),
      agent_id: z.string(),
      state: z.enum(STATES),
      /** The group that it is in now. */
      group: text,
      member: z.boolean(),
    }),
  ),
});
export type GroupPreview = z.infer<typeof groupPreview>;

export const schedulePreview = z.object({ next_runs: z.array(instant) });
export type SchedulePreview = z.infer<typeof schedulePreview>;

export const onlineSeries = z.object({
  from: instant,
  to: instant,
  bucket: z.enum(BUCKETS),
  min_online: count.nullable(),
  unobserved: z.array(span),
  /** The fewest and the most members online at once. Null before the first one reported, and where nothing was observed. */
  buckets: z.array(z.object({ start: instant, fewest: count.nullable(), most: count.nullable() })),
});
export type OnlineSeries = z.infer<typeof onlineSeries>;

export const run = z.object({
  workspace_id: z.string(),
  agent_id: z.string(),
  instance_id: text,
  /** The due time that it served, in a group with a schedule. */
  due_at: instant.nullable(),
  started_at: instant,
  /** When it stopped or crashed. */
  ended_at: instant.nullable(),
  /** From its first signal to its end, or to its latest signal. Null if it sent only its end. */
  duration_ms: z.number().nullable(),
  /** Null until it ends, and for a stop that named none. */
  exit_code: z.int().nullable(),
  /** `silent`: it ended without a word. `late` and `too_long` ended in a stop, but past `grace_s` or `max_run_s`. */
  outcome: z.enum(['running', 'stopped', 'late', 'too_long', 'failed', 'silent']),
});
export type Run = z.infer<typeof run>;

export const runList = z.object({ as_of: instant, runs: z.array(run), next_cursor: nextCursor });
export type RunList = z.infer<typeof runList>;
