import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { sum } from '@/lib/core/collections';
import { DAY, type Range } from '@/lib/core/time';
import { figuresOf, sumScope } from './figures';
import { incidentParts } from './incident-time';
import { poolOf, type SpanScope, withSnapshot } from './snapshot';
import { addUp } from './sum-spans';

const BUDGET_PERIOD = 30 * DAY;

export interface IncidentCost {
  /** Agent-time lost, as the review ranks it. */
  down_ms: number;
  /** The 30 days up to the incident's end, whose budgets these are. */
  period: Range;
  /** Each group with a target that lost time in it, worst first. A pool's `down_ms` is its own. A `share` of 1 is all. */
  budgets: { group: string; target: number; down_ms: number; share: number }[];
  catching_up: boolean;
}

const groupRow = z.object({ group_id: z.number(), down_ms: z.number() });
const namedRow = z.object({ group_name: z.string().nullable() });

export function readIncidentCost(
  db: Db,
  { id, env, resolved_at }: { id: number; env: string; resolved_at: string | null },
  now: number,
): Promise<IncidentCost> {
  const to = resolved_at === null ? now : Date.parse(resolved_at);
  const period = { from: to - BUDGET_PERIOD, to };
  return withSnapshot(db, env, {}, now, async (snapshot) => {
    const lostIn = async (scope: SpanScope, range: Range): Promise<z.infer<typeof groupRow>[]> =>
      rows(
        snapshot.db,
        groupRow,
        sql`select group_id, sum(ms) as down_ms from ${await incidentParts(snapshot, scope, range, id)} p group by 1`,
      );
    const lost = await lostIn({}, { from: 0, to });
    const named = await rows(
      snapshot.db,
      namedRow,
      sql`select distinct group_name from members where incident = ${id} and agent is null`,
    );
    const budgets: IncidentCost['budgets'] = [];
    for (const { id, name, definition } of snapshot.groups) {
      const [scope, { target }] = [{ group: name }, definition];
      const isHit = poolOf(snapshot.groups, scope)
        ? named.some(({ group_name }) => group_name === name)
        : lost.some(({ group_id }) => group_id === id);
      if (target === null || !isHit) continue;
      const down_ms = sum(await lostIn(scope, period), (row) => row.down_ms);
      const { expected_ms } = figuresOf(addUp(await sumScope(snapshot, scope, [period.from, to])));
      if (down_ms > 0)
        budgets.push({ group: name, target, down_ms, share: down_ms / (expected_ms * (1 - target / 100)) });
    }
    return {
      down_ms: sum(lost, (row) => row.down_ms),
      period,
      budgets: budgets.sort((a, b) => b.share - a.share),
      catching_up: snapshot.catchingUp,
    };
  });
}
