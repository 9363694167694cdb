import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { all, type Db, equals, rows } from '@/db/sql';
import { noOwnerFilter, outageInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging, range, resolveRange } from '@/lib/core/api/queries';
import { iso, isoOrNull, SECOND } from '@/lib/core/time';
import type { OutageList } from './replies';
import { outage } from './replies';
import { signalTime } from './stored-signals';
import { ENDINGS } from './vocabulary';

export const outagesQuery = z.object({
  ...range,
  ...paging,
  workspace_id: name.optional(),
  agent_id: name.optional(),
  ...scopeFilter,
  ...noOwnerFilter,
  release: name.optional(),
  no_instance_id: z.stringbool().optional().describe('Whether the sender named no instance.'),
  ending: z.enum(ENDINGS).optional(),
  include_earlier: z
    .stringbool()
    .optional()
    .describe('Also list outages that began before the range and lasted into it.'),
  /** The `k` of the share back within this many seconds. */
  recovered_within: z.coerce.number().int().min(1).max(1e9).optional(),
});

const outageRow = outage.extend({
  agent: z.number(),
  started_at: z.number(),
  ended_at: z.number().nullable(),
  events_from: z.number().nullable(),
});

export async function listOutages(
  db: Db,
  env: string,
  query: z.infer<typeof outagesQuery>,
  now: number,
): Promise<OutageList> {
  const { from, to } = resolveRange(query, now);
  const cursor = readCursor(query.cursor, 2);
  const within = query.recovered_within && query.recovered_within * SECOND;
  const matching = all(
    sql`o.env = ${env} and a.env = ${env} and started_at < ${to}`,
    query.include_earlier
      ? sql`started_at >= ${from} or ended_at > ${from} or ended_at is null`
      : sql`started_at >= ${from}`,
    equals(sql`a.workspace_id`, query.workspace_id),
    equals(sql`a.agent_id`, query.agent_id),
    equals(sql`no_instance_id`, query.no_instance_id),
    outageInScope(env, query),
    equals(sql`o.release`, query.release),
    equals(sql`ending`, query.ending),
    within
      ? sql`ending = 'recovered' and ended_at - started_at <= ${within} and started_at <= ${now - within}`
      : undefined,
    cursor && sql`started_at <= ${cursor[0]} and (started_at, agent) < (${cursor[0]}::bigint, ${cursor[1]}::bigint)`,
  );
  // A silence holds no signal, so its evidence is the one before it. Reconnects are kept longer than heartbeats.
  const eventsFrom = sql`coalesce(
    ${signalTime('last', sql`page.agent`, sql`0`, sql`started_at - 1`)},
    ${signalTime('first', sql`page.agent`, sql`started_at`, sql`coalesce(ended_at, ${now})`)},
    case when attempts > 0 and started_at >= ${await readHorizon(db, 'events')} then started_at end)`;
  const found = await rows(
    db,
    outageRow,
    sql`select *, ${eventsFrom} as events_from from (
          select agent, a.agent_id, a.workspace_id, started_at, ended_at, ending, attempts, gave_up,
            first_reason, first_http_status, last_reason, last_http_status, no_instance_id, o.service, o.release
          from outages o join agents a on a.id = o.agent
          where ${matching} order by started_at desc, agent desc limit ${query.limit + 1}
        ) page order by started_at desc, agent desc`,
  );
  const { page, next_cursor } = paginate(found, query.limit, (row) => [row.started_at, row.agent]);
  const outages = page.map(({ agent: _, ...row }) => ({
    ...row,
    started_at: iso(row.started_at),
    ended_at: isoOrNull(row.ended_at),
    events_from: isoOrNull(row.events_from),
  }));
  return { as_of: iso(now), outages, next_cursor };
}
