import { type SQL, sql } from 'drizzle-orm';
import { DAY, floorTo, HOUR, MINUTE } from '@/lib/core/time';

// How signals lie in `packs`. Blocks keep both kinds of read short: one agent's past, and all agents at one moment.

/** Stored, and known to the SQL function `queue_for_packing`. */
export const AGENTS_A_BLOCK = 32;
/** So many that `digests` and `uuids` fill the chunks in which PostgreSQL stores long values. */
export const SIGNALS_A_PACK = 240;
/** A packed signal that lies this near to the time it was sent with needs no row in `identities`. */
export const NEAR_MS = MINUTE;

const BLOCK = sql.raw(String(AGENTS_A_BLOCK));
const SEPARATOR = sql`chr(31)`;

/** The days before this are packed. The hour's wait lets most late signals in first. */
export const packedBefore = (now: number): number => floorTo(now - HOUR, DAY);

/** Whether a signal that was sent with this time may be in a pack, even if another replica's clock is ahead. */
export const mayBePacked = (sentTime: number, now: number): boolean =>
  sentTime !== 0 && sentTime < packedBefore(now + HOUR / 2) + NEAR_MS;

export const blockOf = (agent: SQL): SQL => sql`(${agent} / ${BLOCK})`;
const bitOf = (agent: SQL): SQL => sql`(1::bigint << (${agent} % ${BLOCK}))`;

/** A condition: the pack may hold a signal of the agent from `from` to `to`, both included. Adding 0 rules out the index by time. */
export const packsOf = (agent: SQL, from: SQL, to: SQL): SQL =>
  sql`block = ${blockOf(agent)} and hour > ${from} - ${HOUR}::bigint and hour <= ${to}
    and last_time + 0 >= ${from} and first_time + 0 <= ${to} and members & ${bitOf(agent)} <> 0`;

/** The `block`s of an array of agents, each with the bits of those agents as `wanted`. */
export const blocksOf = (agents: SQL): SQL =>
  sql`(select ${blockOf(sql`id`)} as block, bit_or(${bitOf(sql`id`)}) as wanted from unnest(${agents}) id group by 1)`;

/** Stores rows of `signals`, all of one hour and block, as packs. */
export function insertPacks(signals: SQL, hour: number, block: number): SQL {
  const list = (value: SQL): SQL => sql`array_agg(${value} order by place)`;
  return sql`insert into packs (hour, block, first_time, last_time, members, offsets, slots, digests, profiles, heartbeats, uuids, rests)
    select ${hour}::bigint, ${block}::int, min(time), max(time), bit_or(${bitOf(sql`agent`)}),
      ${list(sql`(time - ${hour}::bigint)::int`)}, ${list(sql`(agent % ${BLOCK})::smallint`)}, ${list(sql`digest`)}, ${list(sql`profile`)},
      case when not bool_and(heartbeat) then ${list(sql`heartbeat`)} end,
      ${list(sql`case when has_uuid then substr(rest, 3, 36)::uuid end`)},
      string_agg(case when has_uuid then overlay(rest placing '' from 3 for 36) else rest end, ${SEPARATOR} order by place)
    from (
      select *, row_number() over (order by time, agent, digest) - 1 as place,
        substr(rest, 3, 36) collate "C" ~ '^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$' as has_uuid
      from ${signals}) s
    group by place / ${sql.raw(String(SIGNALS_A_PACK))}`;
}

const TIMES = sql`hour + unnest(offsets) as time, block * ${BLOCK} + unnest(slots) as agent`;
const KEYS = sql`${TIMES}, unnest(digests) as digest, unnest(profiles) as profile`;

/** Each is a subquery for a lateral join to a pack, and gives more of the columns of `signals`, at more cost. */
export const UNPACKED = {
  times: sql`(select ${TIMES})`,
  keys: sql`(select ${KEYS})`,
  whole: sql`(select time, agent, digest, profile, coalesce(heartbeat, true) as heartbeat,
      coalesce(overlay(rest placing uuid::text from 3 for 0), rest) as rest
    from (select ${KEYS}, unnest(heartbeats) as heartbeat, unnest(uuids) as uuid,
      unnest(string_to_array(rests, ${SEPARATOR})) as rest) cells)`,
};
