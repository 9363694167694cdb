import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { agentsAt, hasFlag, hasTrait } from '@/lib/agents/liveness/agent-view';
import { muteCovers } from '@/lib/alerting/mutes/covers';
import { SECOND } from '@/lib/core/time';
import { kindOf, takesEnvironment, takesWorkspace } from './channel-rows';
import type { NotificationState, Situation } from './decide';

export type Pairing = Situation & { incident: number; channel: number; state: NotificationState | null };

/** A condition on a row of `agentsAt`. Rollcall's own downtime must not hold back the page for an open outage. */
export const LAST_SEEN_DOWN = sql`(${hasTrait('down')} or (state = 'unknown' and stuck_at is not null))`;

const pairingRow = z.object({
  incident: z.number(),
  channel: z.number(),
  kind: z.string(),
  round: z.number(),
  dueAt: z.number(),
  resolved: z.boolean(),
  acknowledged: z.boolean(),
  pressing: z.boolean(),
  digest: z.string(),
  backlog: z.boolean(),
  state: z
    .object({
      round: z.number(),
      acknowledged: z.boolean(),
      digest: z.string(),
      toldAt: z.number(),
      pagedAt: z.number(),
    })
    .nullable(),
});

/** Each open incident with each channel that takes its environment, and each notification state that has yet to be closed. */
export async function readSituations(tx: Db, now: number): Promise<Pairing[]> {
  const agents = await agentsAt(tx, now);
  const columns = { env: sql`affected.env`, workspace_id: sql`affected.workspace_id` };
  const agent = { agent_id: sql`affected.agent_id`, labels: sql`affected.labels`, release: sql`affected.release` };
  const grouping = { group: sql`affected.group_name`, owner: sql`affected.owner`, incident: sql`affected.incident` };
  const covers = muteCovers({ ...columns, ...agent, ...grouping }, now);
  const found = await rows(
    tx,
    pairingRow,
    sql`with pairs as materialized (
          select i.id as incident, c.id as channel from incidents i join channels c on ${takesEnvironment(sql`i.env`)}
          where i.resolved_at is null
          union select incident, channel from notification_states),
        affected as (
          select m.incident, env, workspace_id, agent_id, agents.labels, coalesce(${hasFlag('gave_up', now)}, false) as gave_up,
            agents.release, group_name, agents.owner
          from members m join ${agents} on agents.id = m.agent
          where m.incident in (select incident from pairs) and m.left_at is null and ${LAST_SEEN_DOWN}
          union all
          select incident, a.env, nullif(workspace_id, ''), null, null, false, null, g.name, g.owner
          from alerts a left join groups g on (a.kind, a.env, a.subject) = ('agents', g.env, g.name) where ended_at is null),
        places as materialized (
          select incident, env, workspace_id, count(*) as offline, count(*) filter (where gave_up) as gave_up,
            bool_or(not exists (select from mutes where ${covers})) as unmuted
          from affected group by 1, 2, 3)
        select p.incident, p.channel, c.kind, i.round, i.opened_at + c.group_wait_s * ${SECOND}::int as "dueAt",
          i.resolved_at is not null as resolved, i.acknowledged_at is not null as acknowledged,
          coalesce(scope.unmuted, false) as pressing,
          concat_ws(' ', scope.offline, scope.gave_up, case when c.workspaces is null then i.size end) as digest,
          exists (select from deliveries d where (d.channel, d.incident, d.status) = (p.channel, p.incident, 'pending')) as backlog,
          case when t.channel is not null then json_build_object('round', t.round, 'acknowledged', t.acknowledged,
            'digest', t.digest, 'toldAt', t.told_at, 'pagedAt', t.paged_at) end as state
        from pairs p join incidents i on i.id = p.incident join channels c on c.id = p.channel
        left join notification_states t on (t.incident, t.channel) = (p.incident, p.channel)
        cross join lateral (
          select bool_or(unmuted) as unmuted, sum(offline) as offline, sum(gave_up) as gave_up from places
          where places.incident = p.incident and ${takesEnvironment(sql`places.env`)} and ${takesWorkspace(sql`places.workspace_id`)}
        ) scope
        order by 1, 2`,
  );
  return found.map(({ kind, ...pairing }) => ({ ...pairing, mirrorsState: kindOf(kind).mirrorsState }));
}
