import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { ifUnlocked } from '@/db/locks';
import { all, type Db, equals, row, rows } from '@/db/sql';
import { agentInScope, asksForGroups, type Scope } from '@/lib/agents/group-rules/scope';
import { ENDINGS } from '@/lib/agents/liveness/vocabulary';
import { groupBy, sum } from '@/lib/core/collections';
import { DAY, floorTo, type Range } from '@/lib/core/time';
import { askedService } from '@/lib/events/service';
import { beganIn, LONGEST_MS, newOutages, type Outages, sliceOf, sortOutages } from './outage-columns';

// Bursts, counts of agents and the curve cannot be added up from counts. So a day's rollup keeps 12 bytes of each outage:
// its start within the day, with its ending and `no_instance_id` in the lowest 3 bits; its agent; and its length.

const BYTES = 12;

const ENDING_CODE = sql.raw(
  `case ending ${ENDINGS.map((ending, code) => `when '${ending}' then ${code}`).join(' ')} end`,
);

/** The rows that `outage_days` should have for a day. */
const pack = (env: string, day: SQL): SQL => sql`
  select coalesce(service, '') as service, coalesce(release, '') as release, replace(encode(string_agg(
      int4send(((started_at - ${day}) * 8 + ${ENDING_CODE} * 2 + no_instance_id::int)::int) || int4send(agent)
        || int4send(least(ended_at - started_at, ${LONGEST_MS})::int), ''::bytea order by started_at), 'base64'), chr(10), '') as packed
  from outages where env = ${env} and started_at >= ${day} and started_at < ${day} + ${DAY} group by 1, 2`;

const changeRow = z.object({ env: z.string(), day: z.number() });

/** Packs anew each day in which an outage has changed. */
export async function packOutages(db: Db): Promise<void> {
  for (const { env, day } of await rows(db, changeRow, sql`select distinct env, day from outage_changes`)) {
    await ifUnlocked(db, 'outageDays', async (tx) => {
      // One statement, so that it takes away only the changes that it has seen.
      await tx.execute(sql`with seen as (delete from outage_changes where env = ${env} and day = ${day}),
          old as (delete from outage_days where env = ${env} and day = ${day})
        insert into outage_days (env, day, service, release, packed)
        select ${env}::text, ${day}::bigint, * from (${pack(env, sql`${day}::bigint`)}) fresh`);
    });
  }
}

/** Call once retention has removed outages. */
export async function repackBefore(db: Db, cutoff: number): Promise<void> {
  await db.execute(sql`insert into outage_changes select distinct env, day from outage_days where day < ${cutoff}`);
  await packOutages(db);
}

export interface OutageQuery extends Scope, Range {
  env: string;
  workspace_id?: string;
  agent_id?: string;
  release?: string;
}

const idsRow = z.object({ ids: z.array(z.number()).nullable() });

async function readAgentsIn(db: Db, query: OutageQuery): Promise<Set<number> | undefined> {
  const { env, workspace_id, agent_id, group, no_group, owner, no_owner } = query;
  if ((workspace_id ?? agent_id) === undefined && !asksForGroups(query)) return undefined;
  const named = all(equals(sql`workspace_id`, workspace_id), equals(sql`agent_id`, agent_id));
  const { ids } = await row(
    db,
    idsRow,
    sql`select json_agg(id) as ids from agents where env = ${env} and ${named} and ${agentInScope(env, { group, no_group, owner, no_owner })}`,
  );
  return new Set(ids);
}

const dayRow = z.object({ day: z.number(), packed: z.string() });

/** The outages that began in a range, oldest first. A day that the job is behind on is read from the outages themselves. */
export async function readOutages(db: Db, query: OutageQuery): Promise<Outages> {
  const { env, from, to, release } = query;
  const inRange = sql`env = ${env} and day >= ${floorTo(from, DAY)} and day < ${to}`;
  const days = await rows(
    db,
    dayRow,
    sql`with changed as (select distinct day from outage_changes where ${inRange})
        select day, packed from (
          select day, service, release, packed from outage_days where ${inRange} and day not in (select day from changed)
          union all select day, fresh.* from changed cross join lateral (${pack(env, sql`day`)}) fresh) days
        where ${all(equals(sql`release`, release), equals(sql`service`, askedService(query)))} order by day`,
  );
  return beganIn(unpack(days, await readAgentsIn(db, query)), from, to);
}

function unpack(days: readonly z.infer<typeof dayRow>[], agents: Set<number> | undefined): Outages {
  const outages = newOutages(sum(days, ({ packed }) => Buffer.byteLength(packed, 'base64')) / BYTES);
  let count = 0;
  for (const [day, parts] of groupBy(days, ({ day }) => day)) {
    const first = count;
    const bytes = Buffer.from(parts.map(({ packed }) => packed).join(''), 'base64');
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length; at += BYTES) {
      const head = view.getInt32(at);
      const agent = view.getInt32(at + 4);
      if (agents && !agents.has(agent)) continue;
      outages.starts[count] = day + (head >> 3);
      outages.endings[count] = (head >> 1) & 3;
      outages.unnamed[count] = head & 1;
      outages.agents[count] = agent;
      outages.lengths[count++] = view.getInt32(at + 8);
    }
    if (parts.length > 1) sortOutages(sliceOf(outages, first, count));
  }
  return sliceOf(outages, 0, count);
}
