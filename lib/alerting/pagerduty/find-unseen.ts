import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, row } from '@/db/sql';
import { PAGES } from '@/lib/alerting/notifications/reasons';
import { MINUTE } from '@/lib/core/time';

/** How far PagerDuty's clock may be ahead before its times say nothing. */
const MOST_AHEAD = MINUTE;

const factsRow = z.object({ paged: z.boolean(), outside: z.boolean(), news: z.boolean(), doubled: z.boolean() });

/**
 * Why someone who acknowledged this channel's page at `at` did not see all that the incident now holds, if they did
 * not. The transaction must hold the lock on incidents.
 */
export async function findUnseen(
  tx: Db,
  { incident, channel }: { incident: number; channel: number },
  at: number,
  now: number,
): Promise<string | undefined> {
  if (at > now + MOST_AHEAD) return 'Its time is in the future. Check the clock of Rollcall’s server.';
  const facts = await row(
    tx,
    factsRow,
    sql`with pages as (select * from deliveries where incident = ${incident} and channel = ${channel}),
        told as (select * from notification_states where incident = ${incident} and channel = ${channel}),
        unmuted as (select * from members where incident = ${incident} and mute is null),
        held as (select * from unmuted where left_at is null)
        select
          -- A reminder brings no news, so it need not have been seen. It does make up for a page that was lost.
          exists (select from told) and exists (select from pages
            where status = 'delivered' and finished_at <= ${at} and reason = any(${array(PAGES, 'text')})
              and id >= (select max(id) from pages where reason = any(${array(PAGES, 'text')}) and reason <> 'reminder')) as paged,
          exists (select from held, channels c where c.id = ${channel} and c.workspaces is not null
            and held.workspace_id not in (select json_array_elements_text(c.workspaces::json))) as outside,
          exists (select from held, told where firing
              and (unmuted_seq > paged_seq or cause not in (select json_array_elements_text(causes::json))))
            or exists (select from unmuted group by workspace_id, cause having min(joined_at) > ${at}) as news,
          (select count(*) >= greatest(1, 2 * count(*) filter (where joined_at <= ${at})) from unmuted where not replaced)
            or exists (select from incident_log where incident = ${incident} and kind = 'doubled' and time >= ${at})
            or exists (select from told, incidents i where i.id = ${incident} and i.round > told.round) as doubled`,
  );
  if (!facts.paged) return 'It came before the latest page.';
  if (facts.outside) return 'The incident also holds trouble outside that channel’s workspaces.';
  if (facts.news) return 'The incident holds trouble that the page did not name.';
  return facts.doubled ? 'The incident has doubled since.' : undefined;
}
