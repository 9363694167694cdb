import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, insertAll, rows, unnest } from '@/db/sql';
import { type AgentState, OVERDUE_INTERVALS } from '@/lib/agents/liveness/agent-state';
import { CHECKED_AHEAD } from '@/lib/agents/liveness/checks';
import { FLAPPING_WINDOW } from '@/lib/agents/liveness/deadlines';
import { othersRunning } from '@/lib/agents/liveness/instances';
import { STATES } from '@/lib/agents/liveness/states';
import { muteChanged } from './apply-mutes';
import { gather, type Member } from './gather';
import { isSameCause, judgeAgent, type MemberState, type Verdict } from './judge-agent';
import type { IncidentLock } from './lock';
import { markChanged } from './settle';
import { PLIGHTS } from './vocabulary';
import { RECORD, watchedAgents } from './watched-agents';

export const BATCH = 10_000;

const text = z.string().nullable();
const number = z.number().nullable();

const heldRow = z.object({
  incident: z.number(),
  owner: text,
  cause: z.string(),
  state: z.enum(STATES),
  plight: z.enum(PLIGHTS),
  firing: z.boolean(),
  back_at: number,
  last_cause: text,
  joined_at: z.number(),
});
const agentRow = z.object({
  agent: z.number(),
  env: z.string(),
  workspace_id: z.string(),
  subject: z.string(),
  group_name: text,
  owner: text,
  release: text,
  host: text,
  labels: text,
  flags: text,
  runs: text,
  state: z.enum(STATES),
  since: z.number(),
  well_until: z.number(),
  next_at: number,
  due_at: number,
  may_page: z.boolean(),
  refused: z.boolean(),
  refused_lately: z.boolean(),
  crashed: z.boolean(),
  scheduled: z.boolean(),
  retry_due_at: number,
  first_reason: text,
  first_http_status: number,
  last_reason: text,
  last_http_status: number,
  held: z.array(heldRow).nullable(),
});
type AgentRow = z.infer<typeof agentRow>;
const idRow = z.object({ agent: z.number() });

async function readAgents({ tx, now }: IncidentLock, ids: number[]): Promise<AgentRow[]> {
  const { agents } = await watchedAgents(tx, sql`id = any(${array(ids, 'int')})`, now);
  const delay = sql`case when reports_until >= ${now} then report_delay_ms end`;
  return rows(
    tx,
    agentRow,
    sql`select id as agent, agents.env, agents.workspace_id, agent_id as subject, group_name, owner, host, labels, flags,
          coalesce(o.release, agents.release) as release, seen_state as state, seen_may_page as may_page, refused, crashed,
          case when seen_state = 'online' then since + coalesce(${delay}, 0) else state_since end as since,
          coalesce(last_signal_at + ${delay}, down_since, 0) as well_until, next_at, due_at, retry_due_at,
          coalesce(key_id = any(array(select key_id from refusals where refused_at >= ${now - FLAPPING_WINDOW})), false) as refused_lately,
          group_kind is not distinct from 'scheduled' as scheduled,
          case when group_kind = 'scheduled' and state = 'stopped' then ${RECORD} end as runs,
          o.first_reason, o.first_http_status, o.last_reason, o.last_http_status,
          (select json_agg(h) from (
            select incident, (select owner from incidents where id = incident), cause, state, plight, firing, back_at, last_cause, joined_at
            from members where agent = agents.id and left_at is null) h) as held
        from ${agents} left join lateral (
          select * from outages where agents.stuck_at is not null and agent = agents.id and started_at = agents.down_since
          limit 1) o on true`,
  );
}

/** A scheduler starts the next run beside one that hangs, and its stop says nothing of that one. */
function otherRunUntil(record: string | null): number {
  if (record === null) return 0;
  const state: AgentState = JSON.parse(record).agentState;
  return Math.max(0, ...othersRunning(state).map(({ lastAt }) => lastAt + OVERDUE_INTERVALS * state.intervalMs));
}

const FIELDS = ['state', 'plight', 'firing', 'back_at', 'last_cause'] as const;
const differs = (a: MemberState, b: MemberState): boolean => FIELDS.some((field) => a[field] !== b[field]);

type Change = [agent: number, verdict: Verdict];
const CHANGE: Columns<Change> = {
  agent: ['int', ([agent]) => agent],
  state: ['text', ([, { state }]) => state],
  plight: ['text', ([, { plight }]) => plight],
  firing: ['boolean', ([, { firing }]) => firing],
  back_at: ['bigint', ([, { back_at }]) => back_at],
  last_cause: ['text', ([, { last_cause }]) => last_cause],
  ending: ['text', ([, { ending }]) => ending],
};

/** Judges up to `BATCH` of the agents whose check is due, and returns how many checks that was. */
export async function followAgents(lock: IncidentLock): Promise<number> {
  const { tx, now } = lock;
  // Deleted before the agents are read, so that a signal which is stored meanwhile keeps its check.
  const taken = await rows(
    tx,
    idRow,
    sql`delete from agent_checks where agent = any(array(
          select agent from agent_checks where due_at <= ${now} order by due_at limit ${BATCH})) returning agent`,
  );
  if (taken.length === 0) return 0;
  const ids = [...new Set(taken.map(({ agent }) => agent))];
  const changes: Change[] = [];
  const checks: { agent: number; at: number }[] = [];
  const fallen: Member[] = [];
  const changed = new Set<number>();

  // Objects are added to, since copying them took most of the time of a mass outage.
  for (const found of await readAgents(lock, ids)) {
    const { agent, owner, flags, runs, next_at, due_at } = found;
    const [current = null] = found.held ?? [];
    const facts = Object.assign(found, { flags: flags ? JSON.parse(flags) : {}, other_run_until: otherRunUntil(runs) });
    const verdict = judgeAgent(facts, current, now);
    const { cause, state, plight, last_cause } = verdict;
    const moves = cause !== undefined && current !== null && current.owner !== owner;
    const held = moves ? [] : (found.held ?? []);
    if (current && (moves || verdict.ending || differs(current, verdict))) {
      changes.push([agent, moves ? { ...verdict, ending: 'moved', plight: 'gone', firing: false } : verdict]);
      for (const { incident } of found.held ?? []) changed.add(incident);
    }
    if (cause !== undefined && !held.some((one) => isSameCause(one.cause, cause))) {
      const down_at = state === 'online' || held.length > 0 ? now : Math.min(found.since, now);
      const homes = held.map(({ incident }) => incident);
      fallen.push(Object.assign(found, { kind: 'agents' as const, cause, plight, last_cause, down_at, homes }));
    }
    const stays = cause !== undefined || (current !== null && !verdict.ending);
    const unknownAt = due_at !== null && due_at >= now ? due_at + 1 : Number.POSITIVE_INFINITY;
    const at = Math.min(next_at ?? Number.POSITIVE_INFINITY, ...(stays ? [verdict.checkAt, unknownAt] : []));
    if (at < (stays ? Number.MAX_SAFE_INTEGER : now + CHECKED_AHEAD)) checks.push({ agent, at });
  }

  if (changes.length > 0) {
    await tx.execute(sql`update members m set state = c.state, plight = c.plight, firing = c.firing, back_at = c.back_at,
        last_cause = c.last_cause, ending = c.ending, left_at = case when c.ending is not null then ${now}::bigint end,
        left_seq = case when c.ending is not null then ${lock.seq}::bigint end
      from ${unnest('c', changes, CHANGE)} where m.agent = c.agent and m.left_at is null`);
    await markChanged(tx, [...changed]);
  }
  await gather(lock, fallen);
  await muteChanged(lock, sql`m.agent = any(${array(ids, 'int')})`);
  await insertAll(tx, 'agent_checks', checks, {
    agent: ['int', ({ agent }) => agent],
    due_at: ['bigint', ({ at }) => at],
  });
  return taken.length;
}
