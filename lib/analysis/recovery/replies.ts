import { z } from 'zod';
import { BUCKETS, count, instant, span } from '@/lib/core/api/replies';

const share = z.number().nullable();

export const rate = z.object({ k: count, n: count, value: share, low: share, high: share });
export type Rate = z.infer<typeof rate>;

const adjustedRate = rate.extend({
  /** The 95% interval that allows for bursts, and how many independent trials `n` is worth. Judge a change by these. */
  adjusted: z.object({ n: z.number(), low: share, high: share }),
});
export type AdjustedRate = z.infer<typeof adjustedRate>;

const outageRate = adjustedRate.extend({
  /** How many bursts the `n` outages came in. */
  bursts: count,
  /** How many of them came from senders with no `instance_id`, whose restarts look like recoveries. */
  no_instance_id: count,
});
export type OutageRate = z.infer<typeof outageRate>;

export const sessionOpenCounts = z.object({
  retried: count,
  recovered: count,
  exhausted: count,
  rate,
  /** `rate` is of the retried opens that reached this attempt, those that recovered on it. 10 means 10 or more. */
  by_attempt: z.array(z.object({ attempts: count, recovered: count, exhausted: count, rate })),
});
export type SessionOpenCounts = z.infer<typeof sessionOpenCounts>;

export const operationCounts = z.object({
  total: count,
  success: count,
  partial: count,
  rejected: count,
  error: count,
  rate,
});
export type OperationCounts = z.infer<typeof operationCounts>;

const figures = z.object({
  outages: z.object({
    total: count,
    recovered: count,
    restarted: count,
    stopped: count,
    open: count,
    /** How many different agents stand behind `total`. */
    agents: count,
    rate: outageRate,
    within: z.object({ 60: outageRate, 300: outageRate, 1800: outageRate }),
  }),
  session_opens: sessionOpenCounts.extend({
    rate: adjustedRate,
    by_attempt: z.array(sessionOpenCounts.shape.by_attempt.element.extend({ rate: adjustedRate })),
  }),
  operations: operationCounts.extend({ rate: adjustedRate }),
});
export type Figures = z.infer<typeof figures>;

export const recovery = z.object({
  as_of: instant,
  from: instant,
  to: instant,
  bucket: z.enum(BUCKETS),
  tz: z.string(),
  totals: figures,
  /** The period of the same length that ends at `from`. */
  previous: figures,
  unobserved: z.array(span),
  buckets: z.array(figures.extend({ start: instant })),
});
export type Recovery = z.infer<typeof recovery>;

/** With its 95% interval, which allows for bursts. Null where no outage has been followed for so long. */
const band = z.object({ value: share, low: share, high: share });

const curve = z.object({
  total: count,
  open: count,
  agents: count,
  bursts: count,
  /** By when half, and nine in ten, were over. Null if so many never were. */
  median_ms: count.nullable(),
  p90_ms: count.nullable(),
  /** From 1 s to 7 days, at the same times in every curve. */
  points: z.array(
    z.object({
      after_ms: count,
      /** How many outages are known to have lasted longer. */
      at_risk: count,
      /** The share that had ended, in any way. */
      over: band,
      /** The share that had recovered, with no restart. */
      recovered: band,
    }),
  ),
});
export type Curve = z.infer<typeof curve>;

export const recoveryCurve = curve.extend({ as_of: instant, from: instant, to: instant });
export type RecoveryCurve = z.infer<typeof recoveryCurve>;
