import type { Definition } from '@/lib/agents/group-rules/definition';
import { rateOf } from '@/lib/analysis/recovery/rate';
import { sumPool } from './pool-time';
import type { AvailabilityFigures } from './replies';
import { poolOf, type SpanScope, type SpanSnapshot } from './snapshot';
import { noSums, type Sums, sumSpans } from './sum-spans';

/** `group` is the one that was asked for by name. */
export function figuresOf(sums: Sums, group?: Definition): AvailabilityFigures {
  // A span that was counted in the first second of a gap is off by as much.
  const expected = Math.max(sums.expected, 0);
  const down = Math.min(Math.max(sums.down, 0), expected);
  const runs = rateOf(sums.ran, sums.due);
  const value = group?.schedule ? runs.value : expected > 0 ? 1 - down / expected : null;
  const target = group?.target ?? null;
  const budget_left = value === null || target === null ? null : 1 - (1 - value) / (1 - target / 100);
  return { expected_ms: expected, down_ms: down, value, runs, target, budget_left };
}

/** The sums of each slot: a pool's own time if the scope names one, and else its agents'. */
export async function sumScope(snapshot: SpanSnapshot, scope: SpanScope, edges: readonly number[]): Promise<Sums[]> {
  const pool = poolOf(snapshot.groups, scope);
  if (pool) return sumPool(snapshot, pool, edges);
  return (await sumSpans(snapshot, { scope, edges })).get('') ?? edges.slice(1).map(noSums);
}
