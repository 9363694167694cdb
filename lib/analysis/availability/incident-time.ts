import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, rows, unnest } from '@/db/sql';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { observedClock } from '@/lib/agents/liveness/observed';
import { MINUTE, type Range } from '@/lib/core/time';
import { IS_DOWN } from './down-time';
import { observedInBoth, readPoolTime } from './pool-time';
import { RANKED } from './rankings';
import { tableOf } from './recount';
import { agentsIn, inScope, poolOf, type SpanScope, type SpanSnapshot, withinHistory } from './snapshot';
import { SHORT } from './vocabulary';

/** Pools are judged only now and then, so one was short a little before its incident says. */
const POOL_LEAD = MINUTE;

/** `observedClock`, of a column. */
function onClock({ observed }: SpanSnapshot, time: SQL): SQL {
  const gaps = [{ from: 0, to: 0 }, ...observed.gaps];
  let lost = -observedClock(observed, 0);
  const lostBy = gaps.map(({ from, to }) => {
    lost += to - from;
    return lost;
  });
  const [starts, ends] = (['from', 'to'] as const).map((edge) => gaps.map((gap) => gap[edge]));
  // As subqueries, the arrays are built once.
  const [from, to, total] = [starts, ends, lostBy].map((values = []) => sql`(select ${array(values, 'bigint')})`);
  const gap = sql`width_bucket(${time}, ${from})`;
  return sql`(greatest(${time}, (${to})[${gap}]) - (${total})[${gap}])`;
}

/**
 * When each member was in its incident, within a range. Time that one spent in two incidents at once goes to the one
 * that it was in first. Each begins `lead` early.
 */
function memberTimes(snapshot: SpanSnapshot, range: Range, condition: SQL, lead = 0): SQL {
  const [from, to] = [range.from, range.to].map((time) => sql`${withinHistory(snapshot, time)}::bigint`);
  return sql`(select * from (
    select incident, agent, least(left_at, ${to}) as until,
      greatest(down_at - ${lead}::int, ${from}, max(coalesce(left_at, ${to})) over (
        partition by agent order by down_at, incident rows between unbounded preceding and 1 preceding)) as since
    from members
    where incident = any(array(select id from incidents
        where env = ${snapshot.env} and kind = 'agents' and coalesce(resolved_at, ${to}) > ${from}))
      and down_at - ${lead}::int < ${to} and coalesce(left_at, ${to}) > ${from} and ${condition}) m where since < until)`;
}

/** For a member's time `m` and a span `s`. */
const lengthOf = (snapshot: SpanSnapshot): SQL =>
  sql`least(observed_to, ${onClock(snapshot, sql`until`)}) - greatest(observed_from, ${onClock(snapshot, sql`since`)})`;

const heldRow = z.object({ incident: z.number(), from: z.number(), to: z.number() });

async function poolParts(snapshot: SpanSnapshot, pool: StoredGroup, range: Range): Promise<SQL> {
  const { short } = await readPoolTime(snapshot, pool, range);
  const held = await rows(
    snapshot.db,
    heldRow,
    sql`select incident, since as "from", until as "to"
        from ${memberTimes(snapshot, range, sql`agent is null and cause = ${SHORT} and subject = ${pool.name}`, POOL_LEAD)} m`,
  );
  const parts = held.flatMap(({ incident, ...time }) =>
    short
      .filter(({ from, to }) => from < time.to && to > time.from)
      .map((span) => ({ incident, started_at: span.from, ms: observedInBoth(snapshot, span, time) })),
  );
  return sql`(select * from ${unnest('part', parts, {
    incident: ['int', ({ incident }) => incident],
    agent: ['int', () => 0],
    group_id: ['int', () => pool.id],
    started_at: ['bigint', ({ started_at }) => started_at],
    ms: ['bigint', ({ ms }) => ms],
  })} where ms > 0)`;
}

/**
 * The parts of spans of down time that lie in an incident, as a table with `incident`, `agent`, `group_id`,
 * `started_at` and `ms`. It reads the members of the range's incidents and their spans of that time, and no others.
 */
export async function incidentParts(
  snapshot: SpanSnapshot,
  scope: SpanScope,
  range: Range,
  incident?: number,
): Promise<SQL> {
  const isAsked = incident === undefined ? undefined : sql`incident = ${incident}`;
  const pool = poolOf(snapshot.groups, scope);
  if (pool) return sql`(select * from ${await poolParts(snapshot, pool, range)} p where ${all(isAsked)})`;

  const { env, changes } = snapshot;
  const isWanted = all(
    sql`agent in (select id from agents where env = ${env} and ${agentsIn(env, scope)})`,
    isAsked && sql`agent in (select agent from members where ${isAsked})`,
  );
  const [added, gone] = [1, -1].map((sign) => tableOf(changes.filter((change) => change.sign === sign)));
  const columns = sql`incident, m.agent, group_id, started_at, ${lengthOf(snapshot)} as ms`;
  const counts = all(inScope(snapshot, scope), IS_DOWN, sql`ended_at > since and started_at < until`);
  // An agent's spans do not overlap, so none before the last that began by `since` reaches it.
  return sql`(with m as (select * from ${memberTimes(snapshot, range, isWanted)} m where ${all(isAsked)})
    select * from (
      select ${columns} from m, lateral (
        select * from spans where agent = m.agent and started_at < until and started_at >= coalesce(
          (select max(started_at) from spans where agent = m.agent and started_at <= since), 0) offset 0) s
      where ${counts} and (m.agent, started_at) not in (select agent, started_at from ${gone})
      union all select ${columns} from m join (select * from ${added}) s using (agent) where ${counts}
      offset 0) parts where ms > 0)`;
}

const rankedRow = z.object({ id: z.number(), title: z.string(), down_ms: z.number(), in_all: z.number() });

/** The incidents that hold the most down time, and how much all incidents hold. */
export async function rankIncidents(
  snapshot: SpanSnapshot,
  scope: SpanScope,
  range: Range,
): Promise<{ top: z.infer<typeof rankedRow>[]; down_ms: number }> {
  const top = await rows(
    snapshot.db,
    rankedRow,
    sql`select id, coalesce(title, 'Incident ' || id) as title, down_ms, in_all from (
          select incident, sum(ms) as down_ms, sum(sum(ms)) over () as in_all
          from ${await incidentParts(snapshot, scope, range)} p group by 1 order by 2 desc, 1 limit ${RANKED}) top
        join incidents on id = incident order by down_ms desc, id`,
  );
  return { top, down_ms: top[0]?.in_all ?? 0 };
}
