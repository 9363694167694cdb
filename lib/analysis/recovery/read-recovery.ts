import { z } from 'zod';
import type { Db } from '@/db/sql';
import { asksForGroups, scopeFilter } from '@/lib/agents/group-rules/scope';
import { readObserved, spansWithin } from '@/lib/agents/liveness/observe';
import { readWindows } from '@/lib/analysis/bursts/read-windows';
import { type RollupRow, readRollups } from '@/lib/analysis/rollups/read-rollups';
import { bucketing, name, range, resolveRange } from '@/lib/core/api/queries';
import { groupBy } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { askedService } from '@/lib/events/service';
import { bucketsOf } from './buckets';
import { outageFigures } from './count-outages';
import { eventFigures } from './figures';
import { beganIn } from './outage-columns';
import { readOutages } from './outage-days';
import type { Figures, Recovery } from './replies';

export const recoveryQuery = z.object({
  ...range,
  ...bucketing,
  workspace_id: name.optional(),
  release: name.optional(),
  ...scopeFilter,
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
  // Session opens and operations are not counted by agent, so a group has none.
  const metrics = asksForGroups(query) ? [] : (['session_open', 'operation'] as const);
  const counted = { ...scope, service: askedService(query), metrics };

  // One snapshot, so that the totals are the sum of the buckets.
  const [outages, rollups, windows, windowsBefore, observed] = await db.transaction(
    async (tx) =>
      [
        await readOutages(tx, { ...query, env, from: previousFrom, to }),
        await readRollups(tx, { ...counted, edges }),
        await readWindows(tx, { ...counted, from, to }),
        await readWindows(tx, { ...counted, from: previousFrom, to: from }),
        await readObserved(tx, from, now),
      ] as const,
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );

  const rollupsIn = groupBy(rollups, ({ slot }) => slot);
  const figuresOf = (begin: number, end: number, counts: RollupRow[][]): Figures => ({
    outages: outageFigures(beganIn(outages, begin, end), now),
    ...eventFigures(counts),
  });
  return {
    as_of: iso(now),
    from: iso(from),
    to: iso(to),
    bucket,
    tz: query.tz,
    totals: figuresOf(from, to, windows),
    previous: figuresOf(previousFrom, from, windowsBefore),
    unobserved: spansWithin(observed.gaps, { from, to }),
    buckets: starts.map((start, slot) => ({
      start: iso(start),
      ...figuresOf(edges[slot] ?? to, edges[slot + 1] ?? to, [rollupsIn.get(slot) ?? []]),
    })),
  };
}
