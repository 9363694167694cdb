import { z } from 'zod';
import type { Db } from '@/db/sql';
import { spansWithin } from '@/lib/agents/liveness/observe';
import { bucketsOf } from '@/lib/analysis/recovery/buckets';
import { Problem } from '@/lib/core/api/problem';
import { bucketing, range, resolveRange } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { DAY, iso, type Range } from '@/lib/core/time';
import { figuresOf } from './figures';
import { rankIncidents } from './incident-time';
import { periodBefore } from './period-before';
import { rankAgents, rankBy } from './rankings';
import { type DowntimeFilter, downtimeFilter, type RankedRow, type Review } from './replies';
import { readRows } from './review-rows';
import { groupOf, poolOf, type SpanScope, type SpanSnapshot, spanFilter, withSnapshot } from './snapshot';
import { addUp, noSums } from './sum-spans';
import { type Ranking, ROW_KINDS, SHORT } from './vocabulary';

const MAX_DAYS = 400;
const MAX_ROWS = 1000;

export const reviewQuery = z.object({
  ...range,
  tz: bucketing.tz.describe('The IANA zone whose calendar the days follow.'),
  by: z.enum(ROW_KINDS).default('group').describe('What each row stands for.'),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(MAX_ROWS)
    .default(50)
    .describe('How many rows, worst first: by default 50.'),
  ...spanFilter,
});

type Spent = { name: string | null; down_ms: number; filter: Partial<DowntimeFilter> };

async function spentByIncident(
  snapshot: SpanSnapshot,
  scope: SpanScope,
  range: Range,
  inAll: number,
): Promise<Spent[]> {
  const { top, down_ms } = await rankIncidents(snapshot, scope, range);
  const named = top.map(({ id, title, down_ms }) => ({ name: title, down_ms, filter: { incident: id } }));
  return inAll > down_ms ? [...named, { name: null, down_ms: inAll - down_ms, filter: { no_incident: true } }] : named;
}

/** The first of each ranking. */
async function readSpent(
  snapshot: SpanSnapshot,
  scope: SpanScope,
  range: Range,
  down_ms: number,
): Promise<Record<Ranking, Spent[]>> {
  if (down_ms === 0) return { cause: [], incident: [], release: [], agent: [] };
  const incident = await spentByIncident(snapshot, scope, range, down_ms);
  if (poolOf(snapshot.groups, scope))
    return { cause: [{ name: SHORT, down_ms, filter: { cause: SHORT } }], incident, release: [], agent: [] };
  return {
    cause: (await rankBy(snapshot, scope, range, 'cause')).map((row) => ({ ...row, filter: { cause: row.name } })),
    incident,
    release: (await rankBy(snapshot, scope, range, 'release')).map(({ name, down_ms }) =>
      name ? { name, down_ms, filter: { release: name } } : { name: null, down_ms, filter: { no_release: true } },
    ),
    agent: (await rankAgents(snapshot, scope, range)).map(({ workspace_id, agent_id, down_ms }) => ({
      name: agent_id,
      down_ms,
      filter: { workspace_id, agent_id },
    })),
  };
}

/** By default the last 7 days. */
export function reviewAvailability(
  db: Db,
  env: string,
  query: z.infer<typeof reviewQuery>,
  now: number,
): Promise<Review> {
  const { from, to } = resolveRange({ from: query.from ?? (query.to ?? now + 1) - 7 * DAY, to: query.to }, now);
  if (to - from > MAX_DAYS * DAY)
    throw new Problem(400, `A review covers at most ${MAX_DAYS} days. Shorten the range.`);
  const { tz, by, limit } = query;
  const days = bucketsOf({ from, to }, 'day', tz);
  const before = periodBefore({ from, to }, tz);
  const edges = [before.from, ...days.edges];
  const filter = downtimeFilter.parse({ ...query, from: iso(from), to: iso(to) });

  return withSnapshot(db, env, query, now, async (snapshot) => {
    const pool = poolOf(snapshot.groups, query);
    const { rows, total, targets, sums: slots } = await readRows(snapshot, { scope: query, edges, by, limit });
    const [previous = noSums(), ...sums] = slots;
    const group = groupOf(snapshot.groups, query)?.definition;
    const totals = figuresOf(addUp(sums), group);
    const spent = await readSpent(snapshot, query, { from, to }, totals.down_ms);
    const ranking = (rest_of: Ranking): RankedRow[] => {
      const named = spent[rest_of].map((row) => ({ ...row, rest: false, filter: { ...filter, ...row.filter } }));
      const down_ms = totals.down_ms - sum(named, (row) => row.down_ms);
      return down_ms > 0 ? [...named, { name: null, down_ms, rest: true, filter: { ...filter, rest_of } }] : named;
    };
    return {
      as_of: iso(now),
      from: iso(from),
      to: iso(to),
      catching_up: snapshot.catchingUp,
      tz,
      totals,
      filter,
      previous: { from: iso(before.from), to: iso(before.to), ...figuresOf(previous, group) },
      targets,
      unobserved: spansWithin(snapshot.observed.gaps, { from, to }),
      days: days.starts.map((start, slot) => ({ start: iso(start), ...figuresOf(sums[slot] ?? noSums(), group) })),
      by: pool ? 'group' : by,
      rows: rows.map((row) => ({ ...row, filter: { ...filter, ...row.filter } })),
      total_rows: total,
      spent: {
        causes: ranking('cause'),
        incidents: ranking('incident'),
        releases: ranking('release'),
        agents: ranking('agent'),
      },
    };
  });
}
