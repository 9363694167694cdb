import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { sumPools } from '@/lib/analysis/availability/pool-time';
import type { SpanSnapshot } from '@/lib/analysis/availability/snapshot';
import { addUp, type Sums, sumSpans } from '@/lib/analysis/availability/sum-spans';
import { QUARTER } from '@/lib/analysis/rollups/resolutions';
import { DAY, floorTo, HOUR, MINUTE } from '@/lib/core/time';

/** Windows that end together, at the last multiple of `stepMs`. */
export interface WindowSet {
  stepMs: number;
  /** By name, longest first. */
  lengths: Record<string, number>;
}

// These are gauges over windows, and no counters: a late event or a changed group can lower a total, which `rate()`
// would take for a restart. Long windows cost more to read, so they move on less often.
export const WINDOW_SETS: WindowSet[] = [
  { stepMs: MINUTE, lengths: { '6h': 6 * HOUR, '1h': HOUR, '30m': 30 * MINUTE, '5m': 5 * MINUTE } },
  { stepMs: QUARTER, lengths: { '30d': 30 * DAY, '3d': 3 * DAY } },
];

/** By the id of a group, or 0 for none: the sums of each window of a set. */
type ByGroup = Record<string, Sums[]>;

export interface WindowSums {
  /** The members' time. Every group has an entry, and so may one that has gone. */
  agents: ByGroup;
  /** Each pool's own time. */
  pools: ByGroup;
}

const isPool = ({ definition }: StoredGroup): boolean => definition.min_online !== null;

export async function sumWindows(snapshot: SpanSnapshot, { stepMs, lengths }: WindowSet): Promise<WindowSums> {
  const end = floorTo(snapshot.now, stepMs);
  const starts = Object.values(lengths).map((length) => end - length);
  const edges = [...starts, end];
  const agents = await sumSpans(snapshot, { scope: {}, edges, by: 'group_id' });
  const pools = await sumPools(snapshot, snapshot.groups.filter(isPool), edges);
  const toWindows = (slots: Sums[] = []): Sums[] => starts.map((_, first) => addUp(slots.slice(first)));
  const ids = ['0', ...snapshot.groups.map(({ id }) => String(id)), ...agents.keys()];
  return {
    agents: Object.fromEntries(ids.map((id) => [id, toWindows(agents.get(id))])),
    pools: Object.fromEntries([...pools].map(([id, slots]) => [id, toWindows(slots)])),
  };
}
