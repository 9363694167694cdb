import { desc, sql } from 'drizzle-orm';
import { z } from 'zod';
import { mutes } from '@/db/schema/mutes';
import { type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { agentsAt, hasTrait } from '@/lib/agents/liveness/agent-view';
import { muteCovers } from '@/lib/alerting/mutes/covers';
import { toMute } from '@/lib/alerting/mutes/mutes';
import { Problem } from '@/lib/core/api/problem';
import { iso, SECOND } from '@/lib/core/time';
import { fitsEnvironment, NAME_IN_LOG, takesWorkspace } from './channel-rows';
import { LAST_SEEN_DOWN } from './read-situations';
import type { AgentNotice } from './replies';
import type { agentNoticeQuery } from './requests';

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
  left_at: z.number().nullable(),
});
type AgentFacts = z.infer<typeof agentFacts>;

const channelFacts = z.object({
  id: z.number(),
  name: z.string(),
  kind: z.string(),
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
  // An incident that the agent has left says nothing of its being offline again.
  const [agent] = await rows(
    db,
    agentFacts,
    sql`select may_page as live, labels, release, group_name, owner, ${LAST_SEEN_DOWN} as offline, ${hasTrait('pages')} as pages, latest.*
        from ${await agentsAt(db, now)} left join lateral (
          select m.incident, i.opened_at, m.left_at from members m join incidents i on i.id = m.incident
          where m.agent = agents.id and (m.left_at is null or not ${LAST_SEEN_DOWN})
          order by m.incident desc limit 1) latest on true
        where env = ${env} and workspace_id = ${workspace_id} and agent_id = ${agent_id}`,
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
  const [[muteRow], covering] = await Promise.all([
    db.select().from(mutes).where(covers).orderBy(desc(mutes.endsAt)).limit(1),
    rows(
      db,
      channelFacts,
      sql`select c.id, ${NAME_IN_LOG} as name, c.kind, ${agent.opened_at ?? now}::bigint + c.group_wait_s * ${SECOND}::int as due_at,
            count(d.id) > 0 as planned, min(d.failed_at) as failed_at,
            min(d.finished_at) filter (where d.status = 'delivered') as told_at
          from channels c left join deliveries d
            on d.channel = c.id and d.incident = ${agent.incident} and d.reason in ('opened', 'doubled', 'reminder')
          where ${fitsEnvironment(target.env)} and ${takesWorkspace(target.workspace_id)}
            and c.created_at <= ${agent.left_at ?? now} and (c.deleted_at is null or d.id is not null)
          group by c.id order by c.id`,
    ),
  ]);
  const mute = muteRow ? toMute(muteRow, now) : null;
  const willTell = !mute && agent.offline && (agent.incident !== null || (agent.live && agent.pages));
  const channels = covering.flatMap(({ due_at, planned, told_at, failed_at, ...channel }): AgentNotice['channels'] => {
    if (told_at !== null) return [{ ...channel, status: 'told', at: iso(told_at) }];
    if (failed_at !== null) return [{ ...channel, status: 'failed', at: iso(failed_at) }];
    return planned || willTell ? [{ ...channel, status: 'waiting', at: iso(due_at) }] : [];
  });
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
  if (!covered) return nobody('no_channel', 'no channel covered the agent’s workspace');
  return nobody('healed', 'the outage ended before a notification was due');
}
