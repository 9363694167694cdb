import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { INCIDENT_KINDS } from '@/lib/alerting/incidents/vocabulary';
import { groupBy } from '@/lib/core/collections';
import { hears, type Limits } from './hears';
import type { ChannelHealth } from './replies';

const openRow = z.object({ id: z.number(), kind: z.enum(INCIDENT_KINDS), owner: z.string().nullable() });
const placeRow = z.object({ incident: z.number(), workspace_id: z.string().nullable() });

/** The open incidents with unmuted trouble that none of these channels hears. */
export async function findUncovered(
  db: Db,
  env: string,
  channels: readonly Limits[],
): Promise<ChannelHealth['uncovered']> {
  if (env === DEMO_ENV) return [];
  const isHeard = (incident: z.infer<typeof openRow>, workspace_id: string | null): boolean =>
    channels.some((channel) => hears(channel, { ...incident, env, workspace_id, muted: false }));
  const open = await rows(
    db,
    openRow,
    sql`select id, kind, owner from incidents where env = ${env} and resolved_at is null order by id`,
  );
  // Every page asks, so members are read only where no channel takes the incident whole.
  const doubtful = open.filter((incident) => !isHeard(incident, null));
  if (doubtful.length === 0) return [];
  const ids = doubtful.map(({ id }) => id);
  const named = [...new Set(channels.flatMap(({ workspaces }) => workspaces ?? []))];
  const places = await rows(
    db,
    placeRow,
    sql`select distinct incident, case when workspace_id = any(${array(named, 'text')}) then workspace_id end as workspace_id
        from members where incident = any(${array(ids, 'int')}) and left_at is null and mute is null`,
  );
  const placesOf = groupBy(places, ({ incident }) => incident);
  return doubtful.flatMap((incident) => {
    const heard = (placesOf.get(incident.id) ?? []).map(({ workspace_id }) => isHeard(incident, workspace_id));
    return heard.includes(false) ? { incident_id: incident.id, partly: heard.includes(true) } : [];
  });
}
