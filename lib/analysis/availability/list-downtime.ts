import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, row, rows } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging, range, resolveRange } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { FOR_EVER, iso, type Range } from '@/lib/core/time';
import { downSpans } from './down-time';
import { type Ledger, poolOf, spanFilter, withLedger } from './ledger';
import { observedInBoth, readPoolTime } from './pool-time';
import { rankAgents, rankBy } from './rankings';
import { type DowntimeList, downtime } from './replies';
import { RANKINGS, SHORT } from './vocabulary';

export const downtimeQuery = z.object({
  ...range,
  ...paging,
  ...spanFilter,
  cause: name.optional(),
  release: name.optional(),
  no_release: z.stringbool().optional().describe('In place of `release`: only agents that named none.'),
  rest_of: z.enum(RANKINGS).optional().describe('Leave out what this ranking of the review names.'),
});
type Query = z.infer<typeof downtimeQuery>;

const spanRow = downtime.extend({ agent: z.number(), started_at: z.number(), ended_at: z.number() });
const totalRow = z.object({ down_ms: z.number() });

interface Found {
  down_ms: number;
  /** From the cursor on, and at least one more than a page if there are so many. */
  spans: z.infer<typeof spanRow>[];
}

async function isUnranked(ledger: Ledger, query: Query, range: Range): Promise<SQL | undefined> {
  const { rest_of } = query;
  if (rest_of === undefined) return undefined;
  if (rest_of === 'agent') {
    const ids = (await rankAgents(ledger, query, range)).map(({ id }) => id);
    return sql`agent <> all(${array(ids, 'int')})`;
  }
  const names = (await rankBy(ledger, query, range, rest_of)).map(({ name }) => name);
  return sql`${sql.identifier(rest_of)} <> all(${array(names, 'text')})`;
}

async function findSpans(ledger: Ledger, query: Query, range: Range, cursor: number[] | undefined): Promise<Found> {
  const matching = all(
    equals(sql`cause`, query.cause),
    equals(sql`release`, query.release ?? (query.no_release ? '' : undefined)),
    await isUnranked(ledger, query, range),
  );
  const down = downSpans(ledger, query, range, matching);
  const isLater = cursor && sql`array[started_at, agent] < ${array(cursor, 'bigint')}`;
  return {
    ...(await row(ledger.db, totalRow, sql`select coalesce(sum(down_ms), 0) as down_ms from ${down} s`)),
    spans: await rows(
      ledger.db,
      spanRow,
      sql`select agent, s.workspace_id, agent_id, kind, cause, nullif(s.release, '') as release, started_at, ended_at, s.down_ms
          from (select * from ${down} s where ${all(isLater)} order by started_at desc, agent desc limit ${query.limit + 1}) s
          join agents on id = agent order by started_at desc, agent desc`,
    ),
  };
}

/** No one agent or release has a pool's own down time, and it has one cause. */
async function findShortSpans(
  ledger: Ledger,
  pool: StoredGroup,
  { cause = SHORT, release, rest_of }: Query,
  range: Range,
  [before = FOR_EVER]: number[] = [],
): Promise<Found> {
  if (cause !== SHORT || release !== undefined || rest_of === 'cause') return { down_ms: 0, spans: [] };
  const spans = (await readPoolTime(ledger, pool, range)).short
    .map((span): Found['spans'][number] => ({
      ...{ agent: 0, workspace_id: null, agent_id: null, kind: SHORT, cause, release: null },
      ...{ started_at: span.from, ended_at: span.to < ledger.now ? span.to : FOR_EVER },
      down_ms: observedInBoth(ledger, span, range),
    }))
    .filter(({ down_ms }) => down_ms > 0)
    .reverse();
  return {
    down_ms: sum(spans, ({ down_ms }) => down_ms),
    spans: spans.filter(({ started_at }) => started_at < before),
  };
}

/** The rows behind a `down_ms`, newest first. */
export function listDowntime(db: Db, env: string, query: Query, now: number): Promise<DowntimeList> {
  const { from, to } = resolveRange(query, now);
  const cursor = readCursor(query.cursor, 2);
  return withLedger(db, env, query, now, async (ledger) => {
    const pool = poolOf(ledger.groups, query);
    const { down_ms, spans } = await (pool
      ? findShortSpans(ledger, pool, query, { from, to }, cursor)
      : findSpans(ledger, query, { from, to }, cursor));
    const { page, next_cursor } = paginate(spans, query.limit, ({ started_at, agent }) => [started_at, agent]);
    return {
      ...{ as_of: iso(now), from: iso(from), to: iso(to), catching_up: ledger.catchingUp, down_ms, next_cursor },
      downtime: page.map(({ agent: _, started_at, ended_at, ...span }) => ({
        ...span,
        started_at: iso(started_at),
        ended_at: ended_at < FOR_EVER ? iso(ended_at) : null,
      })),
    };
  });
}
