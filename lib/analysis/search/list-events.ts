import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { resolveRange } from '@/lib/core/api/queries';
import { iso, type Range } from '@/lib/core/time';
import type { EventList } from '@/lib/events/replies';
import type { EventsQuery } from './events-query';
import { mergeScans, type Request } from './scan';
import { scanHeartbeats } from './scan-heartbeats';
import { scanOthers } from './scan-others';

/** A search pauses once it is past both. The statements keep a busy machine from pausing a small search. */
const PATIENCE = { ms: 2000, statements: 20 };
/** In a cursor: nothing is left at that time. */
const NO_DIGEST = -1;

export async function listEvents(
  db: Db,
  env: string,
  query: EventsQuery,
  now: number,
  patience = PATIENCE,
): Promise<EventList> {
  const began = performance.now();
  const { from, to } = resolveRange(query, now);
  const [time = to, digest = NO_DIGEST] = readCursor(query.cursor, 2) ?? [];
  const span = { from, to: Math.min(to, digest < 0 ? time : time + 1) };
  const newestFirst = (within: Range): SQL =>
    sql`s.time >= ${within.from} and s.time < ${within.to} and (s.time < ${time} or s.digest < ${digest})
      order by s.time desc, s.digest desc`;
  let statements = 0;
  const request: Request = { db, env, query, now, span, newestFirst, onWork: () => statements++ };

  const { found, pausedAt } = await mergeScans(
    [scanHeartbeats(request), ...scanOthers(request)],
    span,
    query.limit,
    () => statements >= patience.statements && performance.now() - began >= patience.ms,
  );
  const { page, next_cursor } = paginate(found, query.limit, (row) => [row.time, row.digest]);
  const events = page.map((row) => ({ ...row.event, time: iso(row.time) }));
  if (pausedAt === undefined) return { events, next_cursor };
  return { events, next_cursor: `${pausedAt}_${NO_DIGEST}`, searched_to: iso(pausedAt) };
}
