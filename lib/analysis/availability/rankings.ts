import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, rows } from '@/db/sql';
import { FOR_EVER, type Range } from '@/lib/core/time';
import { downSpans, IS_DOWN } from './down-time';
import { agentsIn, type SpanScope, type SpanSnapshot } from './snapshot';
import { sumSpans } from './sum-spans';

export const RANKED = 10;
const CANDIDATES = 200;

/** The causes or releases with the most down time. The name is empty for no release. */
export async function rankBy(
  snapshot: SpanSnapshot,
  scope: SpanScope,
  { from, to }: Range,
  by: 'cause' | 'release',
): Promise<{ name: string; down_ms: number }[]> {
  const sums = await sumSpans(snapshot, { scope, edges: [from, to], by });
  return [...sums]
    .map(([name, [slot]]) => ({ name, down_ms: slot?.down ?? 0 }))
    .filter(({ down_ms }) => down_ms > 0)
    .sort((a, b) => b.down_ms - a.down_ms || (a.name < b.name ? -1 : 1))
    .slice(0, RANKED);
}

const boundRow = z.object({ id: z.number(), down_ms: z.number() });
const agentRow = boundRow.extend({ workspace_id: z.string(), agent_id: z.string() });
type RankedAgent = z.infer<typeof agentRow>;

/**
 * The agents with the most down time. Rollups by agent would be as many as the spans. But none has more in a range than
 * in all its history, so for a long range it is mostly enough to look at those that lead there.
 */
export async function rankAgents(snapshot: SpanSnapshot, scope: SpanScope, range: Range): Promise<RankedAgent[]> {
  const { db, env, changes } = snapshot;
  const among = (condition?: SQL): Promise<RankedAgent[]> =>
    rows(
      db,
      agentRow,
      sql`select id, workspace_id, agent_id, ms as down_ms from (
            select agent, sum(down_ms) as ms from ${downSpans(snapshot, scope, range, condition)} s
            group by 1 order by 2 desc, 1 limit ${RANKED}) top
          join agents on id = agent order by ms desc, id`,
    );
  const leaders = await rows(
    db,
    boundRow,
    sql`select id, down_ms from agents where env = ${env} and down_ms > 0 and ${agentsIn(env, scope)}
        order by down_ms desc limit ${CANDIDATES}`,
  );
  const ids = [
    ...new Set([...leaders.map(({ id }) => id), ...changes.flatMap(({ agent, cause }) => (cause ? agent : []))]),
  ];
  const downNow = sql`select agent from spans where env = ${env} and ${IS_DOWN} and ended_at = ${FOR_EVER}`;
  const top = await among(sql`agent = any(${array(ids, 'int')} || array(${downNow}))`);
  const othersAtMost = leaders[CANDIDATES - 1]?.down_ms ?? -1;
  return (top[RANKED - 1]?.down_ms ?? 0) > othersAtMost ? top : among();
}
