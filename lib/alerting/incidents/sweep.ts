import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, row } from '@/db/sql';
import { HAS_HUNG, hasFlag, hasTrait } from '@/lib/agents/liveness/agent-view';
import { CHECKED_AHEAD, SWEEP_EVERY } from '@/lib/agents/liveness/checks';
import { readDueRuns } from '@/lib/agents/liveness/due-runs';
import { applyMutes, muteChanged } from './apply-mutes';
import type { IncidentLock } from './lock';
import { PAGING_FLAGS } from './vocabulary';
import { watchedAgents } from './watched-agents';

const workRow = z.object({
  /** Digests of what changes agents' states or mutes with no signal. */
  rules: z.string(),
  mutes: z.string(),
  sweeps: z.boolean(),
  remutes: z.boolean(),
  checks: z.boolean(),
});
export type Work = z.infer<typeof workRow>;

/** What is due. It reads no agent and no member, and is all that a quiet second costs. */
export async function readWork(db: Db, now: number): Promise<Work> {
  const { due } = await readDueRuns(db, now);
  const digest = (value: SQL, from: SQL): SQL =>
    sql`(select md5(coalesce(string_agg(${value}, ' ' order by id), '')) from ${from})`;
  return row(
    db,
    workRow,
    sql`select d.*, (s.rules = d.rules and swept_at <= ${now} and swept_at > ${now - SWEEP_EVERY}) is not true as sweeps,
          s.mutes is distinct from d.mutes as remutes,
          coalesce(least((select min(due_at) from agent_checks), (select min(settle_at) from incidents)) <= ${now}, false) as checks
        from (select concat(${digest(sql`concat(id, definition, run_due_at)`, sql`groups left join ${due} using (id)`)},
                (select unobserved_ms from observation), exists (select from group_moves)) as rules,
              ${digest(sql`id::text`, sql`mutes where starts_at <= ${now} and ends_at > ${now}`)} as mutes offset 0) d
        left join sweep s on true`,
  );
}

/** Asks for a check of each agent whose deadline comes before the next sweep, or that incidents have wrong. */
async function sweepAgents({ tx, now }: IncidentLock): Promise<void> {
  // Spares working out the state of an agent that is plainly well, as nearly all are.
  const mayMatter = sql`(stuck_at is not null or crashed or flags is not null or ${HAS_HUNG}
    or (lifecycle = 'active' and due_at < ${now + CHECKED_AHEAD}) or group_kind = 'scheduled' or expect_grace_ms is not null
    or exists (select from members where agent = agents.id and left_at is null))`;
  const { agents, clock } = await watchedAgents(tx, mayMatter, now);
  const isFlagged = sql.join(
    PAGING_FLAGS.map((flag) => hasFlag(flag, now)),
    sql` or `,
  );
  await tx.execute(sql`insert into agent_checks (agent, due_at)
    select * from (
      select agents.id, case when case when m.agent is null
          then seen_may_page and (${hasTrait('pages', sql`seen_state`)} or (flags is not null and (${isFlagged})))
          else m.state <> seen_state or m.owner is distinct from agents.owner end
        then 0 else next_at end as due_at
      from ${agents} left join (
        select agent, state, owner from incidents i join members on incident = i.id
        where i.resolved_at is null and i.kind = 'agents' and left_at is null) m on m.agent = agents.id
      union all
      select id, listed_observed + expect_grace_ms + ${now - clock}::bigint from agents
      where last_signal_at is null and listed_observed + expect_grace_ms > ${clock}) due
    where due_at < ${now + CHECKED_AHEAD}`);
}

export async function sweep(lock: IncidentLock, { rules, mutes, sweeps, remutes }: Work): Promise<void> {
  const { tx, now } = lock;
  if (!sweeps && !remutes) return;
  if (sweeps) await sweepAgents(lock);
  // A change of group can change what a mute covers.
  if (remutes) await applyMutes(lock, sql`true`);
  else await muteChanged(lock, sql`(select rules from sweep) <> ${rules}`);
  await tx.execute(sql`insert into sweep (swept_at, rules, mutes) values (${now}, ${rules}, ${mutes})
    on conflict (id) do update set rules = excluded.rules, mutes = excluded.mutes,
      swept_at = case when ${sweeps}::boolean then excluded.swept_at else sweep.swept_at end`);
}
