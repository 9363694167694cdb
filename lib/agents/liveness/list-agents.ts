import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, row, rows } from '@/db/sql';
import { agentInScope, groupInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { listOf, name, paging, serial } from '@/lib/core/api/queries';
import { groupBy, sum } from '@/lib/core/collections';
import { DAY, iso, isoOrNull } from '@/lib/core/time';
import { STEP_NAMES } from './advice';
import { hasLabel, matchesAgent, type Search } from './agent-search';
import { agentColumns, agentRow, agentsAt, hasFlag, toAgent } from './agent-view';
import { countByGroup } from './count-by-group';
import { readObserved, spansWithin } from './observe';
import { findShortPools } from './pools';
import { readNextSteps } from './read-next-steps';
import type { Agent, AgentList } from './replies';
import { countByState, STATES } from './states';
import { DOUBTFUL_FLAGS, FLAGS } from './vocabulary';

const MAX_HISTORY = 100;
export const ORDER = sql`state_order, healthy, state_since, id`;

export const agentFilter = z.object({
  state: listOf(STATES).optional(),
  flag: z.enum(FLAGS).optional(),
  next_step: listOf(STEP_NAMES).optional(),
  q: name.optional(),
  workspace_id: name.optional(),
  agent_id: name.optional(),
  ...scopeFilter,
  release: name.optional(),
  host: name.optional(),
  label: z
    .string()
    .max(800)
    .regex(/^[^=]+=/, 'Write it as name=value')
    .optional()
    .describe('As `name=value`.'),
  incident: serial.optional(),
});

export const agentsQuery = agentFilter.extend({
  ...paging,
  history: z.stringbool().optional(),
  by_group: z.stringbool().optional(),
});

const listRow = z.object({
  counts: z.array(z.object({ state: z.enum(STATES), count: z.number() })).nullable(),
  doubts: z.partialRecord(z.enum(FLAGS), z.number()),
  remaining: z.number(),
  agents: z.array(agentRow).nullable(),
});
const historyRow = z.object({ agent: z.number(), started_at: z.number(), ended_at: z.number().nullable() });

/** A condition on `agentsAt`, for all filters but `state`. */
export async function matchAgents(
  db: Db,
  env: string,
  query: z.infer<typeof agentFilter> & Search,
  now: number,
): Promise<SQL> {
  const filtered = all(
    sql`env = ${env}`,
    equals(sql`workspace_id`, query.workspace_id),
    equals(sql`agent_id`, query.agent_id),
    agentInScope(env, query),
    hasLabel(query.label, query),
    equals(sql`release`, query.release),
    equals(sql`host`, query.host),
    query.incident ? sql`id in (select agent from members where incident = ${query.incident})` : undefined,
    query.flag && hasFlag(query.flag, now),
    matchesAgent(query, now),
  );
  const steps = query.next_step && (await readNextSteps(db, filtered, now));
  const ids = steps?.flatMap(({ step, ids }) => (query.next_step?.includes(step) ? ids : []));
  return ids ? sql`id = any(${array(ids, 'int')})` : filtered;
}

export async function listAgents(
  db: Db,
  env: string,
  query: z.infer<typeof agentsQuery> & Search,
  now: number,
): Promise<AgentList> {
  const cursor = readCursor(query.cursor, 4);
  const observed = await readObserved(db, now - DAY, now);
  const agents = await agentsAt(db, now);
  const states = query.state ?? STATES;
  const matching = await matchAgents(db, env, query, now);
  const shown = all(
    sql`state = any(${array(states, 'text')})`,
    cursor && sql`array[${ORDER}] > ${array(cursor, 'bigint')}`,
  );
  const doubts = DOUBTFUL_FLAGS.map((flag) => sql`${flag}::text, count(*) filter (where ${hasFlag(flag, now)})`);

  // One statement, so that the counts and the rows are of the same moment. Only the page's wide rows are fetched.
  const found = await row(
    db,
    listRow,
    sql`with matches as materialized (select ${ORDER}, state, flags from ${agents} where ${matching})
        select
          (select json_agg(c) from (select state, count(*) from matches group by state) c) as counts,
          (select json_build_object(${sql.join(doubts, sql`, `)}) from matches where healthy = 0) as doubts,
          (select count(*)::int from matches where ${shown}) as remaining,
          (select json_agg(page order by ${ORDER}) from (
            select ${agentColumns(now)} from ${agents}
            where id = any(array(select id from matches where ${shown} order by ${ORDER} limit ${query.limit + 1}))
          ) page) as agents`,
  );

  const { page, next_cursor } = paginate(found.agents ?? [], query.limit, (row) => [
    row.state_order,
    row.healthy,
    row.state_since,
    row.id,
  ]);
  const inStates = all(matching, sql`state = any(${array(states, 'text')})`);
  const counts = countByState(found.counts ?? []);
  const { workspace_id } = query;
  const pools = await findShortPools(db, agents, groupInScope(env, query), now);
  const total = sum(new Set(states), (state) => counts[state]);
  const histories = query.history ? await readHistories(db, page, now) : undefined;
  return {
    as_of: iso(now),
    counts,
    doubts: found.doubts,
    short_pools: pools.flatMap(({ name, workspaces }) =>
      workspace_id && !workspaces.includes(workspace_id) ? [] : name,
    ),
    total,
    offset: total - found.remaining,
    observing: observed.observing,
    unobserved: spansWithin(observed.gaps, { from: now - DAY, to: now }),
    ...(query.by_group && { by_group: await countByGroup(db, agents, inStates) }),
    agents: page.map((row) => ({ ...toAgent(row), ...(histories && { history: histories.get(row.id) ?? [] }) })),
    next_cursor,
  };
}

export async function readHistories(
  db: Db,
  agents: readonly { id: number }[],
  now: number,
): Promise<Map<number, Agent['history']>> {
  const found = await rows(
    db,
    historyRow,
    sql`select o.* from unnest(${array(
      agents.map(({ id }) => id),
      'int',
    )}) as a(id)
        cross join lateral (
          select agent, started_at, ended_at from outages where agent = a.id order by started_at desc limit ${MAX_HISTORY}
        ) o
        where ended_at is null or ended_at > ${now - DAY} order by started_at`,
  );
  return new Map(
    [...groupBy(found, ({ agent }) => agent)].map(([agent, outages]) => [
      agent,
      outages.map((outage) => ({ from: iso(outage.started_at), to: isoOrNull(outage.ended_at) })),
    ]),
  );
}
