import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { agentInScope, groupInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { listOf, name, paging, serial } from '@/lib/core/api/queries';
import { groupBy, sum } from '@/lib/core/collections';
import { DAY, iso, isoOrNull } from '@/lib/core/time';
import { STEP_NAMES } from './advice';
import { hasLabel, labelFilter, matchesAgent, type Search } from './agent-search';
import { agentsAt, hasFlag, toAgent } from './agent-view';
import { readObserved, spansWithin } from './observe';
import { findShortPools } from './pools';
import { readNextSteps } from './read-next-steps';
import { type Part, readPage } from './read-page';
import type { Agent, AgentList } from './replies';
import { countByState, STATES } from './states';
import { FLAGS } from './vocabulary';

const MAX_HISTORY = 100;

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
  label: labelFilter,
  incident: serial.optional(),
});

export const agentsQuery = agentFilter.extend({
  ...paging,
  history: z.stringbool().optional(),
  by_group: z.stringbool().optional(),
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
    matchesAgent(env, query, now),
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
  const found = await readPage(db, agents, { matching, states, cursor, limit: query.limit + 1 }, now);
  const { page, next_cursor } = paginate(found.agents, query.limit, (row) => [
    row.state_order,
    row.healthy,
    row.state_since,
    row.id,
  ]);
  const counts = countByState(found.parts);
  const { workspace_id } = query;
  const whole = found.parts.flatMap(({ group_id, state, count, min_online }) =>
    state === 'online' && min_online !== null && count >= min_online ? group_id : [],
  );
  const mayBeShort = all(groupInScope(env, query), sql`id <> all(${array(whole, 'int')})`);
  const pools = await findShortPools(db, agents, mayBeShort, now);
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
    ...(query.by_group && { by_group: byGroup(found.parts.filter(({ state }) => states.includes(state))) }),
    agents: page.map((row) => ({ ...toAgent(row), ...(histories && { history: histories.get(row.id) ?? [] }) })),
    next_cursor,
  };
}

const byGroup = (parts: readonly Part[]): AgentList['by_group'] =>
  [...groupBy(parts, ({ group_name }) => group_name)].map(([group, own]) => ({
    group,
    counts: countByState(own),
    doubtful: sum(own, ({ healthy, count }) => (healthy ? 0 : count)),
  }));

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
