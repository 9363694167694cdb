import { getTableColumns, sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { needs } from '@/db/schema/failures';
import { type Columns, type Db, rows, unnest } from '@/db/sql';
import { groupBy } from '@/lib/core/collections';
import { type AttemptRow, attemptRow, parseRef, toAttempt } from './attempt';
import { DROPPED, isDoubt, type Reading, readAttempts, type Testimony } from './doubts';
import { readFindings } from './needs/findings';
import { isOpen, type NeedRow } from './needs/need-rows';

const MAX_ATTEMPTS = 100;

export interface OperationName {
  env: string;
  workspace_id: string;
  ref: string;
}

/** All that is stored about an operation. */
export interface Evidence extends Testimony {
  name: OperationName;
  sessionOpens: AttemptRow[];
  need: NeedRow | undefined;
  /** How many attempts are stored, in `attempts` or not. */
  stored: number;
  /** Retention has dropped the events before this time. */
  horizon: number;
}

const eventRow = attemptRow.extend({
  place: z.number(),
  fingerprint: z.string().nullable(),
  /** By the rules of the version that stored it, so it only picks the rows. Null for a retried open. */
  wrote: z.string().nullable(),
  alike: z.number(),
});
type Row = z.infer<typeof eventRow>;

const NAME: Columns<OperationName & { place: number }> = {
  place: ['int', ({ place }) => place],
  env: ['text', ({ env }) => env],
  workspace_id: ['text', ({ workspace_id }) => workspace_id],
  ref: ['text', ({ ref }) => ref],
  operation_id: ['text', ({ ref }) => parseRef(ref).operationId],
  time: ['bigint', ({ ref }) => parseRef(ref).time],
  digest: ['bigint', ({ ref }) => parseRef(ref).digest],
};

/** For those operations of which anything is kept, in the order given. */
export async function readEvidence(db: Db, names: readonly OperationName[]): Promise<Evidence[]> {
  if (names.length === 0) return [];
  const wanted = unnest(
    'n',
    names.map((name, place) => ({ ...name, place })),
    NAME,
  );
  const [events, raised, horizon] = await Promise.all([
    rows(
      db,
      eventRow,
      sql`select place, e.time, e.digest, e.fingerprint, e.wrote, e.alike, e.body from ${wanted} cross join lateral (
            select *, row_number() over (partition by event order by time desc, digest desc) as recent,
              row_number() over (partition by wrote order by time desc, digest desc) as of_kind,
              count(*) over (partition by wrote) as alike
            from (
              select * from events where operation_id = n.operation_id and env = n.env
              union all select * from events where time = n.time and digest = n.digest and env = n.env and wrote is not null
            ) own where workspace_id = n.workspace_id
          ) e
          where recent <= ${MAX_ATTEMPTS} or of_kind = 1 or (wrote in ('unknown', 'maybe') and of_kind <= ${MAX_ATTEMPTS})
          order by e.time, e.digest`,
    ),
    db
      .select({ ...getTableColumns(needs), place: sql`place`.mapWith(Number) })
      .from(needs)
      .innerJoin(
        wanted,
        sql`(needs.env, needs.workspace_id, kind, subject) = (n.env, n.workspace_id, 'commit', n.ref)`,
      ),
    readHorizon(db, 'events'),
  ]);
  const findings = await readFindings(db, raised);
  const eventsAt = groupBy(events, ({ place }) => place);
  const needAt = new Map(raised.map((need) => [need.place, need]));
  return names.flatMap((name, place) => {
    const found = eventsAt.get(place) ?? [];
    const own = found.filter(({ wrote }) => wrote !== null);
    const need = needAt.get(place);
    const attempts = attemptsOf(own, need);
    if (attempts.length === 0) return [];
    const counts = [...new Map(own.map(({ wrote, alike }) => [wrote, alike]))];
    // Known only by their number, so that one more of them is a new doubt.
    const unlisted = counts
      .filter(([wrote, count]) => isDoubt(wrote) && count > MAX_ATTEMPTS)
      .map(([wrote, count]) => `${wrote}:${count}`);
    if (need && isOpen(need) && need.firstAt < Math.min(horizon, need.latestAt)) unlisted.push(DROPPED);
    return {
      name,
      need,
      horizon,
      attempts,
      unlisted,
      findings: (need && findings.get(need.id)) ?? [],
      wasClosed: need !== undefined && !isOpen(need),
      sessionOpens: found.filter(({ wrote }) => wrote === null),
      stored: counts.reduce((sum, [, count]) => sum + count, 0),
    };
  });
}

/** A queued operation keeps a copy of the attempt that raised it, which stands in once that is dropped. */
function attemptsOf(own: readonly Row[], need: NeedRow | undefined): Reading[] {
  const kept = own.map((row) => ({
    ...toAttempt(row),
    key: `${row.time}:${row.digest}`,
    fingerprint: row.fingerprint,
  }));
  if (!need || own.some(({ time }) => time <= need.latestAt)) return readAttempts(kept);
  const copy = toAttempt({ time: need.latestAt, digest: 0, body: need.evidence });
  return readAttempts([{ ...copy, key: DROPPED, fingerprint: null }, ...kept]);
}
