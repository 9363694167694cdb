import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows, unnest } from '@/db/sql';
import { groupBy } from '@/lib/core/collections';
import { DAY, floorTo, HOUR } from '@/lib/core/time';
import { unpackSignal } from '@/lib/events/signal-row';
import type { AgentName } from './agent-record';
import { blocksOf, packsOf, UNPACKED } from './packs';
import { type Signal, toSignal } from './signal';

export const signalRow = z.object({ time: z.number(), digest: z.number(), fields: z.string(), rest: z.string() });
export type SignalRow = z.infer<typeof signalRow>;

/** Joins `signals s` to its profile, as `p`. */
const WITH_PROFILE = sql`join profiles p
  on p.day = s.time - s.time % ${sql.raw(String(DAY))} and p.agent = s.agent and p.digest = s.profile`;

export const readSignal = (row: SignalRow, name: Omit<AgentName, 'env'>): Signal =>
  toSignal({ time: row.time, digest: row.digest, ...unpackSignal(row, name) });

// Each read takes `signals` and `packs` in one statement, so a signal that is being packed is seen once.

const agentSignalRow = signalRow.extend({ agent: z.number(), is_packed: z.boolean() });
type AgentSignalRow = z.infer<typeof agentSignalRow>;

/** Sorted before they are opened, so that a read opens no more than it needs. */
const inOrder = (condition: SQL, direction: 'asc' | 'desc'): SQL =>
  sql`(select * from packs where ${condition} order by hour ${sql.raw(direction)} offset 0) packs`;

/** From one end of each agent's range: at least `limit` signals if there are as many, and none left out between. */
async function readSignals(
  db: Db,
  cursors: readonly { agent: number; from: number; to: number }[],
  limit: number,
  direction: 'asc' | 'desc',
): Promise<AgentSignalRow[]> {
  // As a constant, it leaves out the partitions that no cursor reaches.
  const earliest = cursors.reduce((min, { from }) => Math.min(min, from), Number.MAX_SAFE_INTEGER);
  const first = sql.raw(`${direction} fetch first ${limit} rows with ties`);
  const found = await rows(
    db,
    agentSignalRow,
    sql`select s.agent, s.time, s.digest, s.rest, s.is_packed, p.fields
        from ${unnest('c', cursors, { agent: ['int', (c) => c.agent], since: ['bigint', (c) => c.from], until: ['bigint', (c) => c.to] })}
        cross join lateral (
          (select agent, time, digest, profile, rest, false as is_packed from signals
           where agent = c.agent and time between c.since and c.until and time >= ${earliest} order by time ${first})
          union all
          (select agent, time, digest, profile, rest, true
           from ${inOrder(sql`${packsOf(sql`c.agent`, sql`c.since`, sql`c.until`)} and hour > ${earliest - HOUR}`, direction)}
           cross join lateral ${UNPACKED.whole} u
           where agent = c.agent and time between c.since and c.until order by hour ${first})
        ) s ${WITH_PROFILE}`,
  );
  const sign = direction === 'asc' ? 1 : -1;
  /** How far a table was read, if it may have more. Packs are read by whole hours. */
  const reachOf = (part: AgentSignalRow[]): number => {
    const last = part.at(-1);
    if (!last || part.length < limit) return Number.POSITIVE_INFINITY;
    return sign * (last.is_packed ? floorTo(last.time, HOUR) + (sign > 0 ? HOUR - 1 : 0) : last.time);
  };
  found.sort((a, b) => sign * (a.time - b.time));
  return [...groupBy(found, ({ agent }) => agent).values()].flatMap((own) => {
    const reach = Math.min(...[...groupBy(own, ({ is_packed }) => is_packed).values()].map(reachOf));
    return own.filter(({ time }) => sign * time <= reach);
  });
}

/** Each agent's next `limit` or more signals after its own time. Ties are never split, so a time is a safe cursor. */
export function readSignalsAfter(
  db: Db,
  cursors: readonly { agent: number; after: number }[],
  limit: number,
): Promise<(SignalRow & { agent: number })[]> {
  const ranges = cursors.map(({ agent, after }) => ({ agent, from: after + 1, to: Number.MAX_SAFE_INTEGER }));
  return readSignals(db, ranges, limit, 'asc');
}

/** An agent's last `limit` signals before a time, with any that tie with the oldest. */
export async function readSignalsBefore(db: Db, agent: number, before: number, limit: number): Promise<SignalRow[]> {
  const found = await readSignals(db, [{ agent, from: 0, to: before - 1 }], limit, 'desc');
  const oldest = found[limit - 1]?.time ?? 0;
  return found.filter(({ time }) => time >= oldest);
}

/** The time of an agent's first or last signal from `from` to `to`, both included, or null. */
export function signalTime(which: 'first' | 'last', agent: SQL, from: SQL, to: SQL): SQL {
  const [pick, either] = which === 'first' ? [sql`min`, sql`least`] : [sql`max`, sql`greatest`];
  const direction = which === 'first' ? 'asc' : 'desc';
  const fits = sql`s.agent = ${agent} and s.time between ${from} and ${to}`;
  return sql`${either}((select ${pick}(time) from signals s where ${fits}),
    (select ${pick}(time) from (
      select time from ${inOrder(packsOf(agent, from, to), direction)} cross join lateral ${UNPACKED.times} s where ${fits}
      order by hour ${sql.raw(direction)} fetch first row with ties) nearest))`;
}

/** A table of the `time`, `agent`, `digest` and `profile` of all signals of an array of agents. */
export const signalKeysOf = (agents: SQL): SQL =>
  sql`(select time, agent, digest, profile from signals where agent = any(${agents})
    union all
    select time, agent, digest, profile from ${blocksOf(agents)} b join packs using (block) cross join lateral ${UNPACKED.keys} u
    where members & wanted <> 0 and agent in (select unnest(${agents})))`;
