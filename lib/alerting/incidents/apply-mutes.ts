import { type SQL, sql } from 'drizzle-orm';
import { hasRows } from '@/db/sql';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { type MuteTarget, muteCovers } from '@/lib/alerting/mutes/covers';
import type { IncidentLock } from './lock';
import { SHORT } from './vocabulary';

const OF_INCIDENT = { env: sql`m.env`, owner: sql`i.owner`, incident: sql`m.incident` };

/** An agent that has a new cause while it is muted is still one that channels have heard of. */
const MUTED_BEFORE = sql`(select max(muted_seq) from members old
  where (old.agent, old.incident) = (m.agent, m.incident) and old.replaced and old.left_at is null)`;

const agentTarget = (alias: string): MuteTarget => {
  const of = sql.identifier(alias);
  return {
    ...OF_INCIDENT,
    workspace_id: sql`${of}.workspace_id`,
    agent_id: sql`${of}.agent_id`,
    group: sql`g.name`,
    labels: sql`${of}.labels`,
    release: sql`${of}.release`,
  };
};

/** Brings the open members that meet a condition on `members m` in line with the mutes in force. */
export async function applyMutes({ tx, now, seq }: IncidentLock, condition: SQL): Promise<void> {
  const muteOf = (target: MuteTarget): SQL => sql`(select min(mutes.id) from mutes where ${muteCovers(target, now)})`;
  const alert = muteOf({ ...OF_INCIDENT, workspace_id: sql`m.workspace_id`, group: sql`m.group_name` });
  // A pool is muted when the members that it lost last, as many as it lacks, are all muted.
  const inPool = sql`from (select * from ${await agentsAt(tx, now)}) p where p.group_id = g.id`;
  const lacks = sql`greatest(0, (g.definition::json ->> 'min_online')::int - (select count(*) ${inPool} and p.state = 'online'))`;
  const lost = sql`(select case when count(mute) = ${lacks} then min(mute) end from (
    select ${muteOf(agentTarget('p'))} as mute ${inPool} and p.state <> 'online' order by p.last_signal_at desc nulls last
    limit ${lacks}) lost)`;
  await tx.execute(sql`with judged as materialized (
      select m.ctid as address, m.mute as was, case when m.agent is not null then ${muteOf(agentTarget('a'))}
        when m.kind = 'agents' and m.cause = ${SHORT} then coalesce(${alert}, case when m.firing then ${lost} else m.mute end)
        else ${alert} end as mute
      from members m join incidents i on i.id = m.incident and i.resolved_at is null
      left join agents a on a.id = m.agent
      left join groups g on g.id = coalesce(a.group_id,
        case when m.agent is null then (select id from groups where (env, name) = (m.env, m.group_name)) end)
      where m.left_at is null and ${condition}),
    changed as (
      update members m set mute = j.mute,
        muted_seq = case when j.mute is null then null when joined_seq = ${seq} then ${MUTED_BEFORE}
          when was is null then ${seq} else muted_seq end,
        unmuted_seq = case when j.mute is null then ${seq} else unmuted_seq end
      from judged j where m.ctid = j.address and j.mute is distinct from was returning m.incident)
    update incidents set settle_at = 0 where id in (select incident from changed)`);
}

/** As `applyMutes`, for members that have just changed. With no mute in force there is nothing to do. */
export async function muteChanged(lock: IncidentLock, condition: SQL): Promise<void> {
  const { tx, now } = lock;
  if (await hasRows(tx, sql`select from mutes where starts_at <= ${now} and ends_at > ${now} limit 1`))
    await applyMutes(lock, condition);
}
