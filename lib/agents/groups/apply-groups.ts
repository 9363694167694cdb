import { sql } from 'drizzle-orm';
import { type Db, hasRows } from '@/db/sql';
import { advanceAgents } from '@/lib/agents/liveness/advance-agents';
import { lockWhere } from '@/lib/agents/liveness/agent-record';
import { isPastRetirement } from '@/lib/agents/liveness/agent-view';
import { readObserved } from '@/lib/agents/liveness/observe';
import { observedClock } from '@/lib/agents/liveness/observed';
import { continueMoves } from './move-agents';

const BATCH = 500;
const BATCHES_A_RUN = 20;

/**
 * Brings a batch of agents' outages and flags in line with their groups: after a group has changed, and when
 * `retire_after_s` ends an outage. States do not wait for this. True if there may be more.
 */
export async function applyGroupsOnce(db: Db, now: number): Promise<boolean> {
  const clock = observedClock(await readObserved(db, now, now), now);
  // Asked group by group, so that the index passes over all who are up to date.
  const behind = sql`select id from agents where group_id is null and (rules_digest < 0 or rules_digest > 0)
    union all select a.id from groups g cross join lateral (
      select id from agents where group_id = g.id and rules_digest < g.rules_digest
      union all select id from agents where group_id = g.id and rules_digest > g.rules_digest
      union all select id from agents where group_id = g.id and retire_ms is not null
        and stuck_at is not null and (silence_noted or crashed) and ${isPastRetirement(clock)} offset 0) a`;
  if (!(await hasRows(db, sql`${behind} limit 1`))) return false;
  return db.transaction(async (tx) => {
    // An agent that is locked has a signal on its way in, or is taken next time.
    const agents = await lockWhere(
      tx,
      sql`agents where id = any(array(${behind} limit ${2 * BATCH})) order by id limit ${BATCH} for update skip locked`,
    );
    await advanceAgents(
      tx,
      agents.map((agent) => ({ agent })),
      now,
    );
    return agents.length >= BATCH;
  });
}

/** A few batches a run, so that a large fleet catches up without starving ingest. */
export async function applyGroups(db: Db, now: () => number): Promise<void> {
  for (let batch = 0; batch < BATCHES_A_RUN; batch++)
    if (!((await continueMoves(db)) || (await applyGroupsOnce(db, now())))) return;
}
