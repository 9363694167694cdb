import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, row, rows, unnest } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging, range, resolveRange } from '@/lib/core/api/queries';
import { FOR_EVER, iso, type Range } from '@/lib/core/time';
import { downSpans } from './down-time';
import { incidentParts, rankIncidents } from './incident-time';
import { observedInBoth, readPoolTime } from './pool-time';
import { rankAgents, rankBy } from './rankings';
import { type DowntimeList, downtime } from './replies';
import { poolOf, type SpanSnapshot, spanFilter, withSnapshot } from './snapshot';
import { RANKINGS, SHORT } from './vocabulary';

export const downtimeQuery = z.object({
  ...range,
  ...paging,
  ...spanFilter,
  cause: name.optional(),
  release: name.optional(),
  no_release: z.stringbool().optional().describe('In place of `release`: only agents that named none.'),
  incident: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional()
    .describe('Only the time in this incident.'),
  no_incident: z.stringbool().optional().describe('In place of `incident`: only the time that is in none.'),
  rest_of: z.enum(RANKINGS).optional().describe('Leave out what this ranking of the review names.'),
});
type Query = z.infer<typeof downtimeQuery>;

const spanRow = downtime.extend({ agent: z.number(), started_at: z.number(), ended_at: z.number() });
const totalRow = z.object({ down_ms: z.number() });

async function isUnranked(snapshot: SpanSnapshot, query: Query, range: Range): Promise<SQL | undefined> {
  const { rest_of } = query;
  if (rest_of === undefined || rest_of === 'incident') return undefined;
  if (rest_of === 'agent') {
    const ids = (await rankAgents(snapshot, query, range)).map(({ id }) => id);
    return sql`agent <> all(${array(ids, 'int')})`;
  }
  const names = (await rankBy(snapshot, query, range, rest_of)).map(({ name }) => name);
  return sql`${sql.identifier(rest_of)} <> all(${array(names, 'text')})`;
}

/** Cuts a table of spans down to their time in the incidents that are asked for, or in none. */
async function inIncidents(snapshot: SpanSnapshot, query: Query, range: Range, down: SQL): Promise<SQL> {
  const { incident, no_incident, rest_of } = query;
  if (incident === undefined && !no_incident && rest_of !== 'incident') return down;
  const ranked = rest_of === 'incident' ? (await rankIncidents(snapshot, query, range)).top.map(({ id }) => id) : [];
  const parts = sql`(select agent, started_at, sum(ms) as ms from ${await incidentParts(snapshot, query, range, incident)} p
    where incident <> all(${array(ranked, 'int')}) group by 1, 2)`;
  const ms = no_incident && incident === undefined ? sql`down_ms - coalesce(ms, 0)` : sql`ms`;
  return sql`(select agent, workspace_id, kind, cause, release, started_at, ended_at, ${ms} as down_ms
    from ${down} s left join ${parts} p using (agent, started_at) where ${ms} > 0)`;
}

async function agentSpans(snapshot: SpanSnapshot, query: Query, range: Range): Promise<SQL> {
  const matching = all(
    equals(sql`cause`, query.cause),
    equals(sql`release`, query.release ?? (query.no_release ? '' : undefined)),
    await isUnranked(snapshot, query, range),
  );
  return downSpans(snapshot, query, range, matching);
}

/** No one agent or release has a pool's own down time, and it has one cause. */
async function shortSpans(snapshot: SpanSnapshot, pool: StoredGroup, query: Query, range: Range): Promise<SQL> {
  const { cause = SHORT, release, rest_of } = query;
  const matches = cause === SHORT && release === undefined && rest_of !== 'cause';
  const short = matches ? (await readPoolTime(snapshot, pool, range)).short : [];
  const times = unnest('short', short, {
    started_at: ['bigint', ({ from }) => from],
    ended_at: ['bigint', ({ to }) => (to < snapshot.now ? to : FOR_EVER)],
    down_ms: ['bigint', (span) => observedInBoth(snapshot, span, range)],
  });
  return sql`(select *, 0 as agent, null::text as workspace_id, ${SHORT}::text as kind, ${SHORT}::text as cause, ''::text as release
    from ${times} where down_ms > 0)`;
}

/** The rows behind a `down_ms`, newest first. */
export function listDowntime(db: Db, env: string, query: Query, now: number): Promise<DowntimeList> {
  const range = resolveRange(query, now);
  const { from, to } = range;
  const cursor = readCursor(query.cursor, 2);
  return withSnapshot(db, env, query, now, async (snapshot) => {
    const pool = poolOf(snapshot.groups, query);
    const matching = await (pool ? shortSpans(snapshot, pool, query, range) : agentSpans(snapshot, query, range));
    const down = await inIncidents(snapshot, query, range, matching);
    const isLater = cursor && sql`array[started_at, agent] < ${array(cursor, 'bigint')}`;
    const { down_ms } = await row(
      snapshot.db,
      totalRow,
      sql`select coalesce(sum(down_ms), 0) as down_ms from ${down} s`,
    );
    const spans = await rows(
      snapshot.db,
      spanRow,
      sql`select agent, s.workspace_id, agent_id, kind, cause, nullif(s.release, '') as release, started_at, ended_at, s.down_ms
          from (select * from ${down} s where ${all(isLater)} order by started_at desc, agent desc limit ${query.limit + 1}) s
          left join agents on id = agent order by started_at desc, agent desc`,
    );
    const { page, next_cursor } = paginate(spans, query.limit, ({ started_at, agent }) => [started_at, agent]);
    return {
      as_of: iso(now),
      from: iso(from),
      to: iso(to),
      catching_up: snapshot.catchingUp,
      down_ms,
      next_cursor,
      downtime: page.map(({ agent: _, started_at, ended_at, ...span }) => ({
        ...span,
        started_at: iso(started_at),
        ended_at: ended_at < FOR_EVER ? iso(ended_at) : null,
      })),
    };
  });
}
