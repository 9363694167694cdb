import { eq } from 'drizzle-orm';
import { metricWindows } from '@/db/schema/metrics';
import type { Db } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { withSnapshot } from '@/lib/analysis/availability/snapshot';
import { floorTo, MINUTE } from '@/lib/core/time';
import { fingerprint } from '@/lib/events/identity';
import { sumWindows, WINDOW_SETS, type WindowSet, type WindowSums } from './windows';

/** Figures that are this far overdue are left out, since an old one may hide an outage. */
const SHOWN_LATE_FOR_MS = 5 * MINUTE;

/** One set of windows of one environment, as it is stored. */
export interface StoredWindows {
  env: string;
  set: WindowSet;
  /** When it was worked out, if it ever was. */
  asOf?: number;
  /** It is to be worked out again. */
  isDue: boolean;
  /** It is shown, follows today's groups, and leaves out no history. */
  isComplete: boolean;
  shown?: WindowSums & { end: number };
}

const digestOf = (groups: readonly StoredGroup[]): string =>
  fingerprint(JSON.stringify(groups.map(({ id, definition }) => [id, definition])));

export async function readWindows(
  db: Db,
  groupsByEnv: Map<string, StoredGroup[]>,
  now: number,
): Promise<StoredWindows[]> {
  const stored = await db.select().from(metricWindows);
  return [...groupsByEnv].flatMap(([env, groups]) => {
    const digest = digestOf(groups);
    return WINDOW_SETS.map((set): StoredWindows => {
      const row = stored.find((row) => row.env === env && row.stepMs === set.stepMs);
      if (!row) return { env, set, isDue: true, isComplete: false };
      const { asOf, catchingUp, groupsDigest, sums } = row;
      const end = floorTo(asOf, set.stepMs);
      // A replica whose clock is ahead must not stop the others from moving on.
      if (asOf > now + MINUTE || now > end + set.stepMs + SHOWN_LATE_FOR_MS)
        return { env, set, asOf, isDue: true, isComplete: false };
      const isDue = groupsDigest !== digest || asOf < floorTo(now, catchingUp ? MINUTE : set.stepMs);
      const shown = { ...(JSON.parse(sums) as WindowSums), end };
      return { env, set, asOf, isDue, isComplete: groupsDigest === digest && !catchingUp, shown };
    });
  });
}

/** Of replicas that do this at once, the first to finish is kept. */
export async function updateWindows(db: Db, { env, set, asOf = -1 }: StoredWindows, now: number): Promise<void> {
  const figures = await withSnapshot(db, env, {}, now, async (snapshot) => ({
    asOf: now,
    groupsDigest: digestOf(snapshot.groups),
    catchingUp: snapshot.catchingUp,
    sums: JSON.stringify(await sumWindows(snapshot, set)),
  }));
  const target = [metricWindows.env, metricWindows.stepMs];
  await db
    .insert(metricWindows)
    .values({ env, stepMs: set.stepMs, ...figures })
    .onConflictDoUpdate({ target, set: figures, setWhere: eq(metricWindows.asOf, asOf) });
}
