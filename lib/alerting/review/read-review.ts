import type { z } from 'zod';
import type { Db } from '@/db/sql';
import { reviewAvailability, type reviewQuery } from '@/lib/analysis/availability/read-review';
import type { Span } from '@/lib/core/api/replies';
import type { Range } from '@/lib/core/time';
import type { ReviewReply } from './replies';
import { readResponse } from './response';

const rangeOf = ({ from, to }: Span): Range => ({ from: Date.parse(from), to: Date.parse(to) });

/** Availability, what spent the budget, and how people responded. By default the last 7 days. */
export async function readReview(
  db: Db,
  env: string,
  query: z.infer<typeof reviewQuery>,
  now: number,
): Promise<ReviewReply> {
  const review = await reviewAvailability(db, env, query, now);
  return { ...review, response: await readResponse(db, env, query, rangeOf(review), rangeOf(review.previous)) };
}
