import { z } from 'zod';
import { review } from '@/lib/analysis/availability/replies';
import { count, instant, nextCursor } from '@/lib/core/api/replies';

/** Of `n` incidents, `k` got so far. The others count as the slowest, so a time that too few reached is null. */
const timing = z.object({ k: count, n: count, median_ms: count.nullable(), p90_ms: count.nullable() });
export type Timing = z.infer<typeof timing>;

const responseFigures = z.object({
  /** Those that opened in the range. */
  incidents: count,
  /** Sent in the range, for any incident. A page that went to several channels counts once, and one that failed for good not at all. */
  pages: count,
  /** From opening to the first acknowledgement. It leaves out incidents that were muted from start to end. */
  acknowledged: timing,
  /** From the start of the trouble until it was resolved, unless a change of rules did that. */
  recovered: timing,
});
export type ResponseFigures = z.infer<typeof responseFigures>;

export const reviewReply = review.extend({
  response: z.object({
    totals: responseFigures,
    previous: responseFigures,
    /** Most pages first. */
    owners: z.array(responseFigures.extend({ owner: z.string().nullable() })),
  }),
});
export type ReviewReply = z.infer<typeof reviewReply>;

export const reviewedIncident = z.object({
  id: z.int(),
  title: z.string(),
  owner: z.string().nullable(),
  opened_at: instant,
  /** It opened before the range, so only its pages count. */
  earlier: z.boolean(),
  open: z.boolean(),
  /** From start to end, and nobody acknowledged it. */
  muted: z.boolean(),
  acknowledged_ms: count.nullable(),
  recovered_ms: count.nullable(),
  pages: count,
});

export const reviewedIncidents = z.object({ incidents: z.array(reviewedIncident), next_cursor: nextCursor });
export type ReviewedIncidents = z.infer<typeof reviewedIncidents>;
