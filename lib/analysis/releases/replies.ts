import { z } from 'zod';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { rate } from '@/lib/analysis/recovery/replies';
import { count, instant, nextCursor, span } from '@/lib/core/api/replies';
import { MEASURES, VERDICTS } from './vocabulary';

const knownRelease = z.object({
  release: z.string(),
  first_seen_at: instant,
  /** Of the agents that are neither stopped nor retired, those that run it now. */
  adoption: rate,
});
export type KnownRelease = z.infer<typeof knownRelease>;

export const releaseList = z.object({
  /** Newest first, each name once. Pages go by first appearance, and each page by its names. */
  releases: z.array(knownRelease),
  /**
   * Up to 1,000, whatever the filters, with the most recent rollout first. `service` is null for the senders that name
   * none. One is `comparable` once it has two releases.
   */
  services: z.array(z.object({ service: z.string().nullable(), comparable: z.boolean() })),
  next_cursor: nextCursor,
});
export type ReleaseList = z.infer<typeof releaseList>;

/** `k` of `n`. In `outage_rate`, `n` is agent-hours and `value` is per 1,000 of them. */
const figure = rate.extend({
  n: z.number(),
  /** What stands behind a figure that is made of outages. */
  behind: z.object({ agents: count, bursts: count, no_instance_id: count }).optional(),
});
export type Figure = z.infer<typeof figure>;

const difference = z.object({ value: z.number(), low: z.number(), high: z.number() });
export type Difference = z.infer<typeof difference>;

const judged = z.object({
  a: figure,
  b: figure,
  /** `b` less `a`, with its 95% interval. Null when either has no data. */
  difference: difference.nullable(),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
});
export type Judged = z.infer<typeof judged>;

const outcomes = z.object({ error: count, rejected: count, partial: count });

const comparedCause = judged.extend({
  fingerprint: z.string(),
  class: z.enum(CLASSES),
  /** May quote a message, and so is a private diagnostic. Exports use `label`. */
  title: z.string(),
  label: z.string(),
  outcomes: z.object({ a: outcomes, b: outcomes }),
});
export type ComparedCause = z.infer<typeof comparedCause>;

const comparedRelease = knownRelease.extend({
  service: z.string().nullable(),
  operations: count,
  agent_hours: z.number(),
  /** From the first to the last of its agent-hours. */
  ran: span.nullable(),
  outages: z.object({ total: count, recovered: count, restarted: count, stopped: count, open: count }),
  /** Over all its outages. Null when so large a share of them never came back unaided. */
  time_to_recover_ms: z.object({ p50: z.number().nullable(), p90: z.number().nullable() }),
});
export type ComparedRelease = z.infer<typeof comparedRelease>;

export const comparison = z.object({
  as_of: instant,
  from: instant,
  to: instant,
  workspace_id: z.string().nullable(),
  /** With any of these three, only agents are counted: operations and session opens belong to no group. */
  group: z.string().nullable(),
  no_group: z.boolean(),
  owner: z.string().nullable(),
  unobserved: z.array(span),
  a: comparedRelease,
  b: comparedRelease,
  /** Adoption is not judged: its `verdict` is always `no_clear_change`. */
  measures: z.record(z.enum(MEASURES), judged),
  /** Those that remain in `b` first, largest first. */
  causes: z.array(comparedCause),
});
export type Comparison = z.infer<typeof comparison>;
