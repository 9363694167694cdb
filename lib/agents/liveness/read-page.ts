import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, row } from '@/db/sql';
import { type AgentRow, agentColumns, agentRow, hasFlag, RANK_TIME_BITS, rankOf } from './agent-view';
import { STATE_TRAITS, STATES, type State } from './states';
import { DOUBTFUL_FLAGS, FLAGS, type Flag } from './vocabulary';

const ORDER = sql`state_order, healthy, state_since, id`;
/** Agents whose ids differ only in so many low bits are one block. */
const BLOCK_BITS = sql.raw('6');

/** The agents of one group that are in one state, and in doubt or not. */
const part = z.object({
  group_id: z.number().nullable(),
  group_name: z.string().nullable(),
  min_online: z.number().nullable(),
  state: z.enum(STATES),
  healthy: z.number(),
  count: z.number(),
});
export type Part = z.infer<typeof part>;

const pageRow = z.object({
  parts: z.array(part).nullable(),
  doubts: z.partialRecord(z.enum(FLAGS), z.number()),
  remaining: z.number(),
  agents: z.array(agentRow).nullable(),
});

function isAfter(cursor: number[]): SQL {
  const at = (place: number): SQL => sql`${cursor[place]}::bigint`;
  return sql`(rank, id) > (${rankOf(at(0), at(1), at(2))}, ${at(3)})`;
}

export interface Page {
  /** Of all that match, in any state. Worst first. */
  parts: Part[];
  doubts: Partial<Record<Flag, number>>;
  /** How many there are from the start of this page on. */
  remaining: number;
  agents: AgentRow[];
}

/**
 * Counts the rows of `agentsAt` that match, and lists the first of those in `states`, all as of one moment.
 * Heartbeats change what the order rests on, so no index can hold it. One pass counts the agents, and notes how early each
 * block of them begins. The first n agents are in the first n blocks, and only those are sorted.
 */
export async function readPage(
  db: Db,
  agents: SQL,
  { matching, states, cursor, limit }: { matching: SQL; states: readonly State[]; cursor?: number[]; limit: number },
  now: number,
): Promise<Page> {
  const inStates = sql`tier >> 1 = any(${array(
    states.map((state) => STATE_TRAITS[state].order),
    'bigint',
  )})`;
  const isAhead = all(cursor && isAfter(cursor));
  // The offset has each rank worked out once. A tier is a state, in doubt or not.
  const judged = (condition: SQL): SQL => sql`(
    select *, rank >> ${RANK_TIME_BITS} as tier from (
      select id, id >> ${BLOCK_BITS} as block, coalesce(group_id, 0) as part, flags, rank from ${agents} where ${condition} offset 0) ranked) judged`;
  const inFirstBlocks = sql`id = any(array(
    select generate_series(block << ${BLOCK_BITS}, (block << ${BLOCK_BITS}) | ((1 << ${BLOCK_BITS}) - 1)) from first))`;
  const doubts = DOUBTFUL_FLAGS.map(
    (flag) => sql`${flag}::text, coalesce(sum(count) filter (where ${hasFlag(flag, now)}), 0)`,
  );
  const found = await row(
    db,
    pageRow,
    sql`with counted as materialized (
          select tier, block, part, case when tier & 1 = 0 then flags end as flags,
            count(*), count(*) filter (where ${isAhead}) as ahead, min(rank) filter (where ${isAhead}) as earliest
          from ${judged(matching)} group by 1, grouping sets ((2), (3, 4))),
        first as (
          select distinct block from (
            select block from counted where block is not null and ahead > 0 and ${inStates} order by earliest, block limit ${limit}) blocks)
        select
          (select json_agg(p order by tier, group_name) from (
            select tier, count, id as group_id, name as group_name, (definition::json ->> 'min_online')::int as min_online,
              (${array(STATES, 'text')})[(tier >> 1) + 1] as state, tier & 1 as healthy
            from (select part, tier, sum(count) as count from counted where block is null group by 1, 2) c
              left join groups on id = part) p) as parts,
          (select json_build_object(${sql.join(doubts, sql`, `)}) from counted where flags is not null) as doubts,
          (select coalesce(sum(ahead), 0)::int from counted where block is null and ${inStates}) as remaining,
          (select json_agg(page order by ${ORDER}) from (
            select ${agentColumns(now)} from ${agents} where id = any(array(
              select id from ${judged(all(inFirstBlocks, matching))} where ${inStates} and ${isAhead} order by rank, id limit ${limit}))
          ) page) as agents`,
  );
  return { ...found, parts: found.parts ?? [], agents: found.agents ?? [] };
}
