import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { incidentInScope } from '@/lib/alerting/incidents/list-incidents';
import { PAGES } from '@/lib/alerting/notifications/reasons';
import { type SpanScope, spanFilter } from '@/lib/analysis/availability/snapshot';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { paging, range, resolveRange } from '@/lib/core/api/queries';
import { FOR_EVER, iso, type Range } from '@/lib/core/time';
import { type ReviewedIncidents, type ReviewReply, reviewedIncident, reviewReply } from './replies';

/** The incidents that opened or paged in a range, as a table. Each goes by the owner whom it paged. */
function reviewed(env: string, { owner, no_owner, ...scope }: SpanScope, { from, to }: Range): SQL {
  const matching = all(
    sql`env = ${env} and opened_at < ${to} and (resolved_at is null or resolved_at >= ${from})`,
    owner === undefined && no_owner ? sql`owner is null` : equals(sql`owner`, owner),
    incidentInScope(env, scope),
  );
  // The log has the first acknowledgement: the incident forgets it when it pages again.
  return sql`(
    select id, coalesce(title, 'Incident ' || id) as title, owner, opened_at, opened_at < ${from} as earlier,
      resolved_at is null as open, pages, first_acknowledged - opened_at as acknowledged_ms,
      (first_acknowledged is null and first_muted <= opened_at and last_unmuted is null) is true as muted,
      case when resolution is distinct from 'rule_changed' then resolved_at - started_at end as recovered_ms
    from incidents, lateral (
      select min(greatest(time, opened_at)) filter (where kind = 'acknowledged') as first_acknowledged,
        min(time) filter (where kind = 'muted') as first_muted, max(time) filter (where kind = 'unmuted') as last_unmuted
      from incident_log where incident = incidents.id) log, lateral (
      select coalesce(max(count), 0) as pages from (
        select count(*) from deliveries where incident = incidents.id and reason = any(${array(PAGES, 'text')})
          and status <> 'failed' and created_at >= ${from} and created_at < ${to} group by channel) channels) paged
    where ${matching} and (opened_at >= ${from} or pages > 0))`;
}

function timing(ms: SQL, counts: SQL): SQL {
  const reached = (share: number): SQL => sql`nullif(percentile_disc(${share}::float8)
    within group (order by greatest(coalesce(${ms}, ${FOR_EVER}), 0)) filter (where ${counts}), ${FOR_EVER})`;
  return sql`json_build_object('k', count(${ms}) filter (where ${counts}), 'n', count(*) filter (where ${counts}),
    'median_ms', ${reached(0.5)}, 'p90_ms', ${reached(0.9)})`;
}

const ownerRow = reviewReply.shape.response.shape.owners.element;
const figuresRow = ownerRow.omit({ owner: true });

/** The totals, and then each owner. */
function sumByOwner(db: Db, incidents: SQL): Promise<z.infer<typeof ownerRow>[]> {
  return rows(
    db,
    ownerRow,
    sql`select owner, count(*) filter (where not earlier) as incidents, coalesce(sum(pages), 0) as pages,
          ${timing(sql`acknowledged_ms`, sql`not earlier and not muted`)} as acknowledged,
          ${timing(sql`recovered_ms`, sql`not earlier`)} as recovered
        from ${incidents} i group by rollup (owner) order by grouping(owner) desc, 3 desc, 2 desc, 1`,
  );
}

export async function readResponse(
  db: Db,
  env: string,
  scope: SpanScope,
  range: Range,
  before: Range,
): Promise<ReviewReply['response']> {
  const [totals, ...owners] = await sumByOwner(db, reviewed(env, scope, range));
  const [previous] = await sumByOwner(db, reviewed(env, scope, before));
  return { totals: figuresRow.parse(totals), previous: figuresRow.parse(previous), owners };
}

export const reviewedQuery = z.object({ ...range, ...paging, ...spanFilter });

const reviewedRow = reviewedIncident.extend({ opened_at: z.number() });

/** The rows behind those figures, newest first. */
export async function listReviewed(
  db: Db,
  env: string,
  query: z.infer<typeof reviewedQuery>,
  now: number,
): Promise<ReviewedIncidents> {
  const [before] = readCursor(query.cursor, 1) ?? [];
  const found = await rows(
    db,
    reviewedRow,
    sql`select * from ${reviewed(env, query, resolveRange(query, now))} i
        where ${all(before === undefined ? undefined : sql`id < ${before}::bigint`)} order by id desc limit ${query.limit + 1}`,
  );
  const { page, next_cursor } = paginate(found, query.limit, ({ id }) => [id]);
  return { incidents: page.map((incident) => ({ ...incident, opened_at: iso(incident.opened_at) })), next_cursor };
}
