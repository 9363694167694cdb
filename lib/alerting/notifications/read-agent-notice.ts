import { desc, sql } from 'drizzle-orm';
import { z } from 'zod';
import { mutes } from '@/db/schema/mutes';
import { array, type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { hasTrait } from '@/lib/agents/liveness/agent-view';
import { watchedAgents } from '@/lib/alerting/incidents/watched-agents';
import { muteCovers } from '@/lib/alerting/mutes/covers';
import { toMute } from '@/lib/alerting/mutes/mutes';
import { Problem } from '@/lib/core/api/problem';
import { iso, SECOND } from '@/lib/core/time';
import { limitsOf, NAME_IN_LOG } from './channel-rows';
import { hears } from './hears';
import { PAGES } from './reasons';
import type { AgentNotice } from './replies';
import type { agentNoticeQuery } from './requests';

const SEEN_STATE = sql`seen_state`;
/** Rollcall's own downtime does not end an open outage. */
const LAST_SEEN_DOWN = sql`(${hasTrait('down', SEEN_STATE)} or (state = 'unknown' and stuck_at is not null))`;

const agentFacts = z.object({
  live: z.boolean(),
  labels: z.string().nullable(),
  release: z.string().nullable(),
  group_name: z.string().nullable(),
  owner: z.string().nullable(),
  offline: z.boolean(),
  /** It is in a state that opens an incident. */
  pages: z.boolean(),
  incident: z.number().nullable(),
  opened_at: z.number().nullable(),
  joined_at: z.number().nullable(),
  left_at: z.number().nullable(),
  firing: z.boolean().nullable(),
  acknowledged: z.boolean().nullable(),
  /** It was muted from the start, so no message covered it. */
  unheard: z.boolean().nullable(),
});
type AgentFacts = z.infer<typeof agentFacts>;

const channelFacts = z.object({
  id: z.number(),
  name: z.string(),
  kind: z.string(),
  environment: z.string().nullable(),
  workspaces: z.string().nullable(),
  owners: z.string().nullable(),
  kinds: z.string().nullable(),
  digest: z.string().nullable(),
  escalates: z.boolean(),
  due_at: z.number(),
  planned: z.boolean(),
  told_at: z.number().nullable(),
  failed_at: z.number().nullable(),
});

type Finding = Pick<AgentNotice, 'verdict' | 'summary'>;

export async function readAgentNotice(
  db: Db,
  env: string,
  { workspace_id, agent_id }: z.infer<typeof agentNoticeQuery>,
  now: number,
): Promise<AgentNotice> {
  const isNamed = sql`env = ${env} and workspace_id = ${workspace_id} and agent_id = ${agent_id}`;
  const { agents } = await watchedAgents(db, isNamed, now);
  // An incident that the agent has left says nothing of its being offline again.
  const [agent] = await rows(
    db,
    agentFacts,
    sql`select seen_may_page as live, labels, release, group_name, ${LAST_SEEN_DOWN} as offline,
          ${hasTrait('pages', SEEN_STATE)} as pages, latest.*, case when incident is null then owner else paged end as owner
        from ${agents} left join lateral (
          select m.incident, i.opened_at, m.joined_at, m.left_at, m.firing, i.acknowledged_at is not null as acknowledged,
            i.owner as paged, coalesce(m.muted_seq, m.unmuted_seq) is null and m.mute is not null as unheard
          from members m join incidents i on i.id = m.incident
          where m.agent = agents.id and not m.replaced and (m.left_at is null or not ${LAST_SEEN_DOWN})
          order by m.left_at desc nulls first, m.incident desc limit 1) latest on true`,
  );
  if (!agent) throw new Problem(404, `${env} has no agent ${agent_id} in ${workspace_id}.`);

  const target = { env: sql`${env}::text`, workspace_id: sql`${workspace_id}::text` };
  const covers = muteCovers(
    {
      ...target,
      agent_id: sql`${agent_id}`,
      labels: sql`${agent.labels}::text`,
      release: sql`${agent.release}`,
      group: sql`${agent.group_name}`,
      owner: sql`${agent.owner}`,
      incident: sql`${agent.incident}`,
    },
    agent.left_at ?? now,
  );
  const [[muteRow], known] = await Promise.all([
    db.select().from(mutes).where(covers).orderBy(desc(mutes.endsAt)).limit(1),
    rows(
      db,
      channelFacts,
      sql`select c.id, ${NAME_IN_LOG} as name, c.kind, c.environment, c.workspaces, c.owners, c.kinds, c.digest,
            greatest(${agent.joined_at ?? now}::bigint + c.group_wait_s * ${SECOND}::int,
              ${agent.opened_at ?? now}::bigint + c.escalate_after_s * ${SECOND}::int) as due_at,
            c.escalate_after_s is not null as escalates,
            count(d.id) > 0 as planned, min(d.failed_at) as failed_at,
            min(d.finished_at) filter (where d.status = 'delivered') as told_at
          from channels c left join deliveries d
            on d.channel = c.id and d.incident = ${agent.unheard ? null : agent.incident} and d.reason = any(${array(PAGES, 'text')})
          where c.created_at <= ${agent.left_at ?? now} and (c.deleted_at is null or d.id is not null)
          group by c.id order by c.id`,
    ),
  ]);
  const mute = muteRow ? toMute(muteRow, now) : null;
  const concern = { env, kind: 'agents', owner: agent.owner, workspace_id, muted: false } as const;
  const covering = known.filter((channel) => hears(limitsOf(channel), concern));
  const willTell = !mute && (agent.incident === null ? agent.live && agent.pages : agent.offline || agent.firing);
  const channels = covering.flatMap(
    ({ id, name, kind, escalates, due_at, planned, told_at, failed_at }): AgentNotice['channels'] => {
      const channel = { id, name, kind };
      if (told_at !== null) return [{ ...channel, status: 'told', at: iso(told_at) }];
      if (failed_at !== null) return [{ ...channel, status: 'failed', at: iso(failed_at) }];
      return planned || (willTell && !(escalates && agent.acknowledged))
        ? [{ ...channel, status: 'waiting', at: iso(due_at) }]
        : [];
    },
  );
  const notice = { incident_id: agent.incident, mute, channels };
  return { ...notice, ...explain(env, agent, notice, covering.length > 0) };
}

function explain(
  env: string,
  agent: AgentFacts,
  { mute, channels }: Pick<AgentNotice, 'mute' | 'channels'>,
  covered: boolean,
): Finding {
  const nobody = (verdict: Finding['verdict'], why: string): Finding => ({
    verdict,
    summary: `Nobody was notified: ${why}.`,
  });
  const [told, failed, waiting] = (['told', 'failed', 'waiting'] as const).map((status) =>
    new Intl.ListFormat('en').format(channels.filter((one) => one.status === status).map(({ name }) => name)),
  );
  if (env === DEMO_ENV) return nobody('demo', 'the demo never notifies anyone');
  if (told) return { verdict: 'told', summary: `Notified ${told}.${failed && ` Delivery to ${failed} failed.`}` };
  if (failed) return nobody('failed', `delivery to ${failed} failed`);
  if (waiting) return { verdict: 'waiting', summary: `A notification to ${waiting} is waiting to be sent.` };
  if (agent.incident === null) {
    if (agent.pages && !agent.live)
      return nobody('imported', 'this outage is known only from imported or late reports');
    if (!agent.pages)
      return { verdict: 'no_incident', summary: 'The agent is not part of an incident, so no notification is due.' };
  }
  if (mute) return nobody('muted', `${mute.by} muted the agent`);
  if (!covered) return nobody('no_channel', 'no channel covered the agent');
  if (agent.acknowledged && agent.firing)
    return nobody('no_channel', 'it was acknowledged before it was due to escalate');
  return nobody('healed', 'the outage ended before a notification was due');
}
