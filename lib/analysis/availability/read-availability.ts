import { z } from 'zod';
import type { Db } from '@/db/sql';
import { spansWithin } from '@/lib/agents/liveness/observe';
import { bucketsOf } from '@/lib/analysis/recovery/buckets';
import { bucketing, range, resolveRange } from '@/lib/core/api/queries';
import { iso } from '@/lib/core/time';
import { figuresOf, sumScope } from './figures';
import type { Availability } from './replies';
import { groupOf, spanFilter, withSnapshot } from './snapshot';
import { addUp, noSums } from './sum-spans';

export const availabilityQuery = z.object({ ...range, ...bucketing, ...spanFilter });

export function readAvailability(
  db: Db,
  env: string,
  query: z.infer<typeof availabilityQuery>,
  now: number,
): Promise<Availability> {
  const { from, to } = resolveRange(query, now);
  const { bucket, starts, edges } = bucketsOf({ from, to }, query.bucket, query.tz);
  return withSnapshot(db, env, query, now, async (snapshot) => {
    const sums = await sumScope(snapshot, query, edges);
    const group = groupOf(snapshot.groups, query)?.definition;
    return {
      as_of: iso(now),
      from: iso(from),
      to: iso(to),
      catching_up: snapshot.catchingUp,
      bucket,
      tz: query.tz,
      totals: figuresOf(addUp(sums), group),
      unobserved: spansWithin(snapshot.observed.gaps, { from, to }),
      buckets: starts.map((start, slot) => ({ start: iso(start), ...figuresOf(sums[slot] ?? noSums(), group) })),
    };
  });
}
