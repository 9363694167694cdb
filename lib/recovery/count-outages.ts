import { sql } from 'drizzle-orm';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { ENDINGS, type Ending } from '@/lib/liveness/vocabulary';
import { SECOND } from '@/lib/time';

const WITHIN = [60, 300, 1800] as const;

export type OutageCounts = Record<'total' | 'agents' | Ending | `${'due' | 'back'}_${(typeof WITHIN)[number]}`, number>;

export interface OutageQuery {
  env: string;
  /** Ascending times. Slot n runs from edge n to edge n + 1. */
  edges: readonly number[];
  workspace_id?: string;
  release?: string;
}

/** The outages that began in each slot that has any. */
export async function countOutages(db: Db, query: OutageQuery, now: number): Promise<Map<number, OutageCounts>> {
  const { env, edges, workspace_id, release } = query;
  const endings = ENDINGS.map((ending) => sql`count(*) filter (where ending = ${ending}) as ${sql.identifier(ending)}`);
  // An outage too young to have had its T seconds is left out of both k and n, however it has ended so far.
  const within = WITHIN.map((seconds) => {
    const isDue = sql`started_at <= ${now - seconds * SECOND}`;
    return sql`count(*) filter (where ${isDue}) as ${sql.raw(`due_${seconds}`)},
      count(*) filter (where ${isDue} and ending = 'recovered' and ended_at - started_at <= ${seconds * SECOND})
        as ${sql.raw(`back_${seconds}`)}`;
  });
  const found = await rows<OutageCounts & { slot: number }>(
    db,
    sql`select width_bucket(started_at, (select ${array(edges, 'bigint')})) - 1 as slot,
          count(*) as total, count(distinct agent) as agents, ${sql.join([...endings, ...within], sql`, `)}
        from outages
        where env = ${env} and started_at >= ${edges[0]} and started_at < ${edges.at(-1)}
          and ${all(equals(sql`workspace_id`, workspace_id), equals(sql`release`, release))}
        group by 1`,
  );
  return new Map(found.map((counts) => [counts.slot, counts]));
}
