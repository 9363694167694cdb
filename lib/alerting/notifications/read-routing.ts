import { desc, sql } from 'drizzle-orm';
import { z } from 'zod';
import { mutes } from '@/db/schema/mutes';
import { type Db, rows } from '@/db/sql';
import { KINDS } from '@/lib/agents/group-rules/definition';
import { muteCovers } from '@/lib/alerting/mutes/covers';
import { toMute } from '@/lib/alerting/mutes/mutes';
import { Problem } from '@/lib/core/api/problem';
import type { EncryptionKeys } from '@/lib/core/encryption';
import { SECOND } from '@/lib/core/time';
import { firstMessageAt } from './decide';
import { hears } from './hears';
import { isSending, readChannelsOf } from './read-channels';
import type { Routing } from './replies';
import type { agentNoticeQuery } from './requests';

const text = z.string().nullable();
const agentRow = z.object({ labels: text, release: text, group: text, owner: text, kind: z.enum(KINDS).nullable() });

/** Who would be paged if this agent opened an incident now. */
export async function readRouting(
  db: Db,
  keys: EncryptionKeys,
  env: string,
  { workspace_id, agent_id }: z.infer<typeof agentNoticeQuery>,
  now: number,
): Promise<Routing> {
  const [agent] = await rows(
    db,
    agentRow,
    sql`select a.labels, a.release, g.name as "group", g.owner, g.kind from agents a left join groups g on g.id = a.group_id
        where (a.env, a.workspace_id, a.agent_id) = (${env}, ${workspace_id}, ${agent_id})`,
  );
  if (!agent) throw new Problem(404, `${env} has no agent ${agent_id} in ${workspace_id}.`);
  const { labels, release, group, owner, kind } = agent;
  const target = {
    env: sql`${env}`,
    workspace_id: sql`${workspace_id}`,
    agent_id: sql`${agent_id}`,
    labels: sql`${labels}::text`,
    release: sql`${release}`,
    group: sql`${group}`,
    owner: sql`${owner}`,
  };
  const [mute] = await db.select().from(mutes).where(muteCovers(target, now)).orderBy(desc(mutes.endsAt)).limit(1);
  const channels = (await readChannelsOf(db, keys, env))
    .filter((channel) => hears(channel, { env, kind: 'agents', owner, workspace_id, muted: false }))
    .map((channel): Routing['channels'][number] => ({
      id: channel.id,
      name: channel.name,
      kind: channel.kind,
      after_s: firstMessageAt(channel, 0, 0) / SECOND,
      escalation: channel.escalate_after_s !== null,
      status: !isSending(channel) ? 'disabled' : channel.failing ? 'failing' : 'ready',
    }))
    .sort((a, b) => a.after_s - b.after_s);
  return { owner, group_kind: kind, mute: mute ? toMute(mute, now) : null, channels };
}
