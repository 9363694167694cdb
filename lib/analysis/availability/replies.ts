import { z } from 'zod';
import { rate } from '@/lib/analysis/recovery/replies';
import { BUCKETS, count, instant, span } from '@/lib/core/api/replies';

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
