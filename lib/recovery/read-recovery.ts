import { z } from 'zod';
import type { Db } from '@/db/sql';
import { bucketing, name, range, resolveRange } from '@/lib/api/queries';
import { groupBy } from '@/lib/collections';
import { readObserved, spansWithin } from '@/lib/liveness/observe';
import { readTallies } from '@/lib/tallies/read-tallies';
import { iso } from '@/lib/time';
import { bucketsOf } from './buckets';
import { countOutages } from './count-outages';
import { figuresOf } from './figures';
import type { Recovery } from './replies';

export const recoveryQuery = z.object({
  ...range,
  ...bucketing,
  workspace_id: name.optional(),
  release: name.optional(),
});

export async function readRecovery(
  db: Db,
  env: string,
  query: z.infer<typeof recoveryQuery>,
  now: number,
): Promise<Recovery> {
  const { from, to } = resolveRange(query, now);
  const { bucket, starts, edges } = bucketsOf({ from, to }, query.bucket, query.tz);
  const scope = { env, workspace_id: query.workspace_id, release: query.release };
  const previousFrom = from - (to - from);

  // One snapshot, so that the totals are the sum of the buckets.
  const [periods, outages, tallies, observed] = await db.transaction(
    async (tx) =>
      [
        await countOutages(tx, { ...scope, edges: [previousFrom, from, to] }, now),
        await countOutages(tx, { ...scope, edges }, now),
        await readTallies(tx, { ...scope, edges: [previousFrom, ...edges], metrics: ['session_open', 'operation'] }),
        await readObserved(tx, from, now),
      ] as const,
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );

  const bySlot = groupBy(tallies, ({ slot }) => slot);
  return {
    ...{ from: iso(from), to: iso(to), bucket, tz: query.tz },
    totals: figuresOf(
      periods.get(1),
      tallies.filter(({ slot }) => slot > 0),
    ),
    previous: figuresOf(periods.get(0), bySlot.get(0)),
    unobserved: spansWithin(observed.gaps, { from, to }),
    buckets: starts.map((start, slot) => ({
      start: iso(start),
      ...figuresOf(outages.get(slot), bySlot.get(slot + 1)),
    })),
  };
}
