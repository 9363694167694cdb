import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, type Db, insertFrom, rows, unnest } from '@/db/sql';
import { groupBy } from '@/lib/core/collections';
import { type Range, SECOND } from '@/lib/core/time';

/** A lone agent that is refused each time is refused once in 30 s. */
const LONGEST_PAUSE = 40_000;

/** A key, and when Rollcall last answered it with 429 or 503. */
type Refusal = [keyId: string, time: number];

const REFUSAL: Columns<Refusal> = {
  key_id: ['text', ([keyId]) => keyId],
  refused_at: ['bigint', ([, time]) => time],
};

/** Refusals are saved once a second, so those that come this close together are one span. */
const SAME_SPAN_MS = 3 * SECOND;

export async function saveRefusals(db: Db, refusals: readonly Refusal[]): Promise<void> {
  if (refusals.length === 0) return;
  await db.execute(sql`${insertFrom('refusals', refusals, REFUSAL)} order by 1
    on conflict (key_id) do update set refused_at = greatest(refusals.refused_at, excluded.refused_at),
      since = case when excluded.refused_at - refusals.refused_at <= ${LONGEST_PAUSE}
        then coalesce(refusals.since, refusals.refused_at) end`);
  await db.execute(sql`with r as (select * from ${unnest('r', refusals, REFUSAL)}),
    longer as (
      update refusal_spans s set ended_at = greatest(ended_at, refused_at) from r
      where s.key_id = r.key_id and started_at <= refused_at and ended_at >= refused_at - ${SAME_SPAN_MS} returning s.key_id)
    insert into refusal_spans (key_id, started_at, ended_at)
    select key_id, refused_at, refused_at from r where key_id not in (select key_id from longer) on conflict do nothing`);
}

const spanRow = z.object({ key_id: z.string(), from: z.number(), to: z.number() });

/** For each of the keys, when it was refused after `since`, oldest first. */
export async function readRefusals(
  db: Db,
  keyIds: readonly (string | null | undefined)[],
  since: number,
): Promise<Map<string | null | undefined, Range[]>> {
  if (!keyIds.some(Boolean)) return new Map();
  const found = await rows(
    db,
    spanRow,
    sql`select key_id, started_at as "from", ended_at as "to" from refusal_spans
        where key_id = any(${array([...new Set(keyIds)], 'text')}) and ended_at > ${since} order by started_at`,
  );
  return groupBy(found, ({ key_id }) => key_id);
}

/** Each key's latest refusal, on the observed clock. It is worked out once a statement, and only if it is needed. */
const REFUSED_OBSERVED = sql`(
  select jsonb_object_agg(key_id, (least(refused_at, seen_at) - unobserved_ms + coalesce(
    (select sum(ended_at - greatest(started_at, refused_at)) from gaps where ended_at > refused_at), 0))::bigint)
  from refusals, observation)`;

/** A condition on a row of `agents`: its heartbeats of the last 3 intervals may be ones that Rollcall turned away. */
export const wasRefused = (clock: number): SQL =>
  sql`coalesce((${REFUSED_OBSERVED} ->> key_id)::bigint + due_at - last_signal_at >= ${clock}, false)`;
