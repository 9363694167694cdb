import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, row, rows } from '@/db/sql';
import { agentInScope, outageInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { hasLabel, labelFilter, type Search } from '@/lib/agents/liveness/agent-search';
import { readObserved, spansWithin } from '@/lib/agents/liveness/observe';
import { unobservedWithin } from '@/lib/agents/liveness/observed';
import type { OfflineSeries } from '@/lib/agents/liveness/replies';
import { bucketing, name, range, resolveRange, serial } from '@/lib/core/api/queries';
import { iso } from '@/lib/core/time';
import { bucketsOf } from './buckets';

export const offlineQuery = z.object({
  ...range,
  ...bucketing,
  workspace_id: name.optional(),
  release: name.optional(),
  host: name.optional(),
  label: labelFilter,
  incident: serial.optional(),
  ...scopeFilter,
});

const movementRow = z.object({
  /** -1 for the outages that were already under way. */
  slot: z.number(),
  peak: z.number(),
  change: z.number(),
  dropped: z.number(),
  returned: z.number(),
});

const firstSignalRow = z.object({ time: z.number().nullable() });

/** How many agents were offline at once, and how many dropped and returned, in each bucket. */
export async function readOffline(
  db: Db,
  env: string,
  query: z.infer<typeof offlineQuery> & Pick<Search, 'publicOnly'>,
  now: number,
): Promise<OfflineSeries> {
  const { from, to } = resolveRange(query, now);
  const { bucket, starts, edges } = bucketsOf({ from, to }, query.bucket, query.tz);
  const inScope = all(sql`env = ${env}`, equals(sql`workspace_id`, query.workspace_id));
  const traits = [equals(sql`host`, query.host), hasLabel(query.label, query)];
  const hasTraits = traits.some(Boolean) ? sql`agent in (select id from agents where ${all(...traits)})` : undefined;
  const inIncident = query.incident
    ? sql`agent in (select agent from members where incident = ${query.incident})`
    : undefined;

  const [movements, first, { gaps }] = await Promise.all([
    rows(
      db,
      movementRow,
      sql`with steps as (
            select step.time, sum(step.change) as change, count(*) filter (where step.change = 1) as dropped,
              count(*) filter (where step.change = -1 and ending <> 'stopped') as returned
            from outages o cross join lateral (values (started_at, 1), (ended_at, -1)) as step(time, change)
            where ${all(inScope, equals(sql`release`, query.release), hasTraits, inIncident, outageInScope(env, query))}
              and (ended_at is null or ended_at >= ${from}) and step.time < ${to}
            group by 1)
          select width_bucket(time, (select ${array(edges, 'bigint')})) - 1 as slot, max(level)::int as peak,
            sum(change)::int as change, sum(dropped)::int as dropped, sum(returned)::int as returned
          from (select *, sum(change) over (order by time) as level from steps) levels
          group by 1`,
    ),
    row(
      db,
      firstSignalRow,
      sql`select min(first_signal_at) as time from agents where ${all(inScope, agentInScope(env, query))}`,
    ),
    readObserved(db, from, now),
  ]);

  const bySlot = new Map(movements.map((movement) => [movement.slot, movement]));
  let level = bySlot.get(-1)?.change ?? 0;
  const buckets = starts.map((start, slot) => {
    const { peak = 0, change = 0, dropped = 0, returned = 0 } = bySlot.get(slot) ?? {};
    const offline = Math.max(level, peak);
    level += change;
    const [begin, end] = [Math.max(start, from), Math.min(edges[slot + 1] ?? to, now)];
    const isKnown = first.time !== null && first.time <= end && unobservedWithin(gaps, begin, end) < end - begin;
    return { start: iso(start), offline: isKnown ? offline : null, dropped, returned };
  });
  return { from: iso(from), to: iso(to), bucket, unobserved: spansWithin(gaps, { from, to }), buckets };
}
