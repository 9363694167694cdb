import { z } from 'zod';
import { BUCKETS, count, instant, nextCursor, span } from '@/lib/core/api/replies';
import { STEP_NAMES } from './advice';
import { STATES } from './states';
import { ENDINGS, FLAGS } from './vocabulary';

const text = z.string().nullable();

export const agent = z.object({
  agent_id: z.string(),
  workspace_id: z.string(),
  group: text,
  owner: text,
  state: z.enum(STATES),
  /** Since when it has been in this state. */
  since: instant,
  /** When its open outage began, which may be earlier. */
  offline_since: instant.nullable(),
  flags: z.array(z.enum(FLAGS)),
  reason: text,
  http_status: z.int().nullable(),
  /** False if it has never sent a reconnect event. `not_retrying` then does not show that it has stopped retrying. */
  reports_reconnects: z.boolean(),
  next_step: z.enum(STEP_NAMES).nullable(),
  /** How many operations that name it have an unknown commit. Zero means that none is known, not that a restart is safe. */
  unsettled_operations: count,
  /** Of its last signal, if that was a crash. */
  exit_code: z.int().nullable(),
  /** As its latest heartbeat gave it. */
  no_progress_ms: z.number(),
  /** Both are null for an expected agent that was never heard. */
  first_reported_at: instant.nullable(),
  last_reported_at: instant.nullable(),
  /** How long after its own time its latest signal arrived. Null if an older Rollcall stored that signal. */
  report_delay_ms: count.nullable(),
  /** Its reports keep arriving more than 3 intervals late, so its state is out of date. */
  reports_late: z.boolean(),
  last_accepted_at: instant.nullable(),
  interval_ms: z.number(),
  host: text,
  service: text,
  release: text,
  labels: z.record(z.string(), z.string()),
  /** With `history=true`: its outages of the last 24 hours, oldest first; at most the latest 100. */
  history: z.array(z.object({ from: instant, to: instant.nullable() })).optional(),
});
export type Agent = z.infer<typeof agent>;

export const agentList = z.object({
  as_of: instant,
  counts: z.record(z.enum(STATES), count),
  /** How many of the online agents carry each flag that casts doubt on that. */
  doubts: z.partialRecord(z.enum(FLAGS), count),
  /** The names of the pools that are short. Only the filters by workspace, group, owner and service narrow it. */
  short_pools: z.array(z.string()),
  /** How many agents match, `state` included, over all pages. */
  total: count,
  /** How many of those come before this page now. */
  offset: count,
  /** False while Rollcall cannot store events: states may then be out of date. */
  observing: z.boolean(),
  /** When Rollcall was not observing, in the last 24 hours. */
  unobserved: z.array(span),
  /** With `by_group=true`: the same agents as in `total`, counted by group. The group of the worst agent comes first. */
  by_group: z.array(z.object({ group: text, counts: z.record(z.enum(STATES), count), doubtful: count })).optional(),
  agents: z.array(agent),
  next_cursor: nextCursor,
});
export type AgentList = z.infer<typeof agentList>;

export const agentDetail = z.object({
  as_of: instant,
  agent,
  /** The open outage's failed signals by cause, commonest first. `mixed` stands for reasons too many to keep apart. */
  causes: z.array(z.object({ reason: text, http_status: z.int().nullable(), count, mixed: z.boolean() })),
  /** Reconnect events in the open outage. */
  attempts: count,
  last_reconnect_at: instant.nullable(),
  next_retry_at: instant.nullable(),
  /** Positive when the agent's clock is ahead. */
  clock_skew_ms: z.number().nullable(),
  /** For a silent agent: the latest operation that names it, if one came after its first missed heartbeat. */
  last_operation_at: instant.nullable(),
  /** For a member of a scheduled group: when its latest run began, and the latest due time whose grace has passed. */
  run_started_at: instant.nullable(),
  run_due_at: instant.nullable(),
  /** Its group's limits, or the defaults. */
  stall_after_s: count,
  max_run_s: count.nullable(),
  /** Newest first. */
  instances: z.array(
    z.object({
      instance_id: text,
      first_seen_at: instant,
      last_seen_at: instant,
      last_accepted_at: instant.nullable(),
      generation: z.number().nullable(),
      stopped: z.boolean(),
    }),
  ),
  /** Its next step in words: one item, or none. */
  advice: z.array(z.object({ title: z.string(), steps: z.array(z.string()) })),
});
export type AgentDetail = z.infer<typeof agentDetail>;

/** A run of like signals. */
export const timelineEntry = z.object({
  from: instant,
  to: instant,
  count,
  event: z.enum(['heartbeat', 'reconnect']),
  /** `ok`, `failed` or `stopping` for a heartbeat; a reconnect's own outcome. */
  outcome: z.enum(['ok', 'failed', 'stopping', 'success', 'gave_up']),
  reason: text,
  http_status: z.int().nullable(),
  /** Set for a crash, whose outcome is `failed`. */
  exit_code: z.int().nullable(),
  instance_id: text,
  release: text,
  /** How long Rollcall observed and heard nothing before this run, when that was over 3 intervals. */
  silence_before_ms: z.number().nullable(),
  /** How long Rollcall was not observing, in a pause of over 3 intervals before this run. */
  unobserved_before_ms: z.number().nullable(),
});
export type TimelineEntry = z.infer<typeof timelineEntry>;

export const timeline = z.object({ entries: z.array(timelineEntry), next_cursor: nextCursor });
export type Timeline = z.infer<typeof timeline>;

export const outage = z.object({
  agent_id: z.string(),
  workspace_id: z.string(),
  started_at: instant,
  ended_at: instant.nullable(),
  ending: z.enum(ENDINGS),
  attempts: count,
  gave_up: z.boolean(),
  first_reason: text,
  first_http_status: z.int().nullable(),
  last_reason: text,
  last_http_status: z.int().nullable(),
  /** Its sender named no instance, so `recovered` may have been a restart. */
  no_instance_id: z.boolean(),
  service: text,
  release: text,
  /** Where its events start, the signal before it included. Null when none of them is still kept. */
  events_from: instant.nullable(),
});
export type Outage = z.infer<typeof outage>;

export const outageList = z.object({ as_of: instant, outages: z.array(outage), next_cursor: nextCursor });
export type OutageList = z.infer<typeof outageList>;

export const offlineSeries = z.object({
  from: instant,
  to: instant,
  bucket: z.enum(BUCKETS),
  unobserved: z.array(span),
  buckets: z.array(
    z.object({
      start: instant,
      /** The most agents offline at once; null before the first agent reported, and where nothing was observed. */
      offline: count.nullable(),
      dropped: count,
      returned: count,
    }),
  ),
});
export type OfflineSeries = z.infer<typeof offlineSeries>;

export const retirement = z.object({ changed: count });
export type Retirement = z.infer<typeof retirement>;
