import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals, rows } from '@/db/sql';
import { type Caller, hasRight } from '@/lib/access/auth/caller';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { iso, isoOrNull } from '@/lib/core/time';
import { NAME_IN_LOG } from './channel-rows';
import type { Digest, Message } from './channels/kind';
import type { Delivery, DeliveryList } from './replies';
import { delivery } from './replies';
import type { deliveriesQuery } from './requests';

/** Three days of failure make many more. */
const LATEST_TRIES = 50;

const deliveryRow = delivery.pick({ channel: true, status: true }).extend({
  id: z.number(),
  incident: z.number().nullable(),
  message: z.string(),
  created_at: z.number(),
  finished_at: z.number().nullable(),
  next_try_at: z.number().nullable(),
  tries: z.array(z.object({ time: z.number(), ok: z.boolean().nullable(), detail: z.string().nullable() })).nullable(),
});
type DeliveryRow = z.infer<typeof deliveryRow>;

/** Newest first. A channel's log spans environments, for a caller who may see them all. A test belongs to those that its channel takes. */
export async function listDeliveries(
  { db, env, caller }: { db: Db; env: string; caller: Caller },
  query: z.infer<typeof deliveriesQuery>,
): Promise<DeliveryList> {
  const [before] = readCursor(query.cursor, 1) ?? [];
  const matching = all(
    query.channel !== undefined && caller.env === null
      ? undefined
      : sql`coalesce(i.env, c.environment, ${env}) = ${env}`,
    equals(sql`d.channel`, query.channel),
    equals(sql`d.incident`, query.incident),
    before === undefined ? undefined : sql`d.id < ${before}::bigint`,
  );
  const found = await rows(
    db,
    deliveryRow,
    sql`select d.id, d.incident, d.message, d.status, d.created_at, d.finished_at,
          case when c.disabled_at is null then greatest(d.next_try_at, c.held_until) end as next_try_at,
          json_build_object('id', c.id, 'name', ${NAME_IN_LOG}, 'kind', c.kind) as channel,
          (select json_agg(t order by number) from delivery_tries t
           where delivery = d.id and number > d.tries - ${LATEST_TRIES}::int) as tries
        from deliveries d join channels c on c.id = d.channel left join incidents i on i.id = d.incident
        where ${matching} order by d.id desc limit ${query.limit + 1}`,
  );
  const { page, next_cursor } = paginate(found, query.limit, ({ id }) => [id]);
  return { deliveries: page.map((row) => toDelivery(row, hasRight(caller, 'respond'))), next_cursor };
}

function toDelivery(row: DeliveryRow, withDetail: boolean): Delivery {
  const { id, type, reason } = JSON.parse(row.message) as Message | Digest;
  return {
    id,
    type,
    reason,
    channel: row.channel,
    incident_id: row.incident,
    status: row.status,
    created_at: iso(row.created_at),
    finished_at: isoOrNull(row.finished_at),
    next_try_at: row.status === 'pending' ? isoOrNull(row.next_try_at) : null,
    tries: (row.tries ?? []).map(({ time, ok, detail }) => ({ at: iso(time), ok, detail: withDetail ? detail : null })),
  };
}
