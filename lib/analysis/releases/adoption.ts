import { and, count, eq, isNotNull, sql } from 'drizzle-orm';
import { agents } from '@/db/schema/liveness';
import { type Db, equals } from '@/db/sql';
import { agentInScope, type Scope } from '@/lib/agents/group-rules/scope';
import type { Release } from '@/lib/analysis/classify/release-order';
import { rateOf } from '@/lib/analysis/recovery/rate';
import { sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import type { KnownRelease } from './replies';

/** How many of the agents in `scope` run each release now. */
export async function countRunning(
  db: Db,
  env: string,
  scope: Scope & { workspace_id?: string },
): Promise<Map<string | null, number>> {
  const running = await db
    .select({ release: agents.release, count: count() })
    .from(agents)
    .where(
      and(
        eq(agents.env, env),
        eq(agents.lifecycle, 'active'),
        isNotNull(agents.lastSignalAt),
        equals(sql`workspace_id`, scope.workspace_id),
        agentInScope(env, scope),
      ),
    )
    .groupBy(agents.release);
  return new Map(running.map(({ release, count }) => [release, count]));
}

export function withAdoption(running: ReadonlyMap<string | null, number>): (known: Release) => KnownRelease {
  const fleet = sum(running.values(), (count) => count);
  return ({ release, firstSeenAt }) => ({
    release,
    first_seen_at: iso(firstSeenAt),
    adoption: rateOf(running.get(release) ?? 0, fleet),
  });
}
