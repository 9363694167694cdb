import { z } from 'zod';
import { KINDS } from '@/lib/agents/group-rules/definition';
import { rate } from '@/lib/analysis/recovery/replies';
import { BUCKETS, count, instant, nextCursor, span } from '@/lib/core/api/replies';
import { DOWN_KINDS, RANKINGS, ROW_KINDS, SHORT } from './vocabulary';

const figures = z.object({
  /** Observed time in which the agents were meant to be running. For a pool that is asked for by `group`, its own time. */
  expected_ms: count,
  /** The part of it in outages, stalled or missing; or in which the pool had too few members online. */
  down_ms: count,
  /** 1 − down ÷ expected, or for a scheduled group the value of `runs`. Null with nothing expected. */
  value: z.number().nullable(),
  /** Of the due runs of scheduled agents, those that ended in a stop, in time. */
  runs: rate,
  /** The group's, in percent. */
  target: z.number().nullable(),
  /** The share of the down time that the target allows which is not yet spent. It may be negative. */
  budget_left: z.number().nullable(),
});
export type AvailabilityFigures = z.infer<typeof figures>;

const period = z.object({
  as_of: instant,
  from: instant,
  to: instant,
  /** History is being counted anew, after an upgrade or a change of groups. The figures may still change. */
  catching_up: z.boolean(),
});

const bucket = figures.extend({ start: instant });

export const availability = period.extend({
  bucket: z.enum(BUCKETS),
  tz: z.string(),
  totals: figures,
  unobserved: z.array(span),
  buckets: z.array(bucket),
});
export type Availability = z.infer<typeof availability>;

const text = z.string().optional();
const flag = z.boolean().optional();

/** The parameters with which `GET /api/v1/downtime` lists the rows behind a `down_ms`. */
export const downtimeFilter = z.object({
  from: instant,
  to: instant,
  workspace_id: text,
  agent_id: text,
  group: text,
  no_group: flag,
  owner: text,
  no_owner: flag,
  service: text,
  no_service: flag,
  cause: text,
  release: text,
  no_release: flag,
  rest_of: z.enum(RANKINGS).optional(),
  incident: z.int().optional(),
  no_incident: flag,
});
export type DowntimeFilter = z.infer<typeof downtimeFilter>;

const reviewRow = figures.extend({
  /** Null for the agents that have no group, or no owner. */
  name: z.string().nullable(),
  owner: z.string().nullable(),
  /** The group's. A pool's row has its own time, which is no part of the totals of a wider scope. */
  kind: z.enum(KINDS).nullable(),
  previous: figures,
  /** One for each of the review's `days`. */
  days: z.array(figures.pick({ expected_ms: true, down_ms: true, value: true })),
  filter: downtimeFilter,
});
export type ReviewRow = z.infer<typeof reviewRow>;

const rankedRow = z.object({
  /** The cause, incident's title, release or `agent_id`. Null for no incident or release, and for the rest. */
  name: z.string().nullable(),
  rest: z.boolean(),
  down_ms: count,
  filter: downtimeFilter,
});
export type RankedRow = z.infer<typeof rankedRow>;

export const review = period.extend({
  tz: z.string(),
  totals: figures,
  filter: downtimeFilter,
  /** As many calendar months or days before `from`, if the range is whole ones. Or else as much time. */
  previous: figures.extend(span.shape),
  /** The groups in scope that have a target: how many met it, which did not, worst first, and how many have no data. */
  targets: z.object({ met: count, missed: z.array(z.string()), no_data: count }),
  unobserved: z.array(span),
  days: z.array(bucket),
  by: z.enum(ROW_KINDS),
  /** Worst first. */
  rows: z.array(reviewRow),
  total_rows: count,
  /** Each has its first 10 and the rest, and adds up to the `down_ms` of the totals. */
  spent: z.object({
    causes: z.array(rankedRow),
    incidents: z.array(rankedRow),
    releases: z.array(rankedRow),
    agents: z.array(rankedRow),
  }),
});
export type Review = z.infer<typeof review>;

export const downtime = z.object({
  /** Null for a pool's own time. */
  workspace_id: z.string().nullable(),
  agent_id: z.string().nullable(),
  kind: z.enum([...DOWN_KINDS, SHORT]),
  /** The HTTP status of an outage's first failure, else its reason (`other` if that is no plain code), else the state. */
  cause: z.string(),
  release: z.string().nullable(),
  started_at: instant,
  ended_at: instant.nullable(),
  /** Its observed time within the range, and within the incident if one is asked for. */
  down_ms: count,
});

export const downtimeList = period.extend({
  /** Of all pages. */
  down_ms: count,
  downtime: z.array(downtime),
  next_cursor: nextCursor,
});
export type DowntimeList = z.infer<typeof downtimeList>;
