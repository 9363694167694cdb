import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals, row } from '@/db/sql';
import { readGroups, type StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { readObserved } from '@/lib/agents/liveness/observe';
import { STATES, type State } from '@/lib/agents/liveness/states';
import { groupBy } from '@/lib/core/collections';

export interface FleetFigures {
  observing: boolean;
  /** The environment that is shown even while it is empty. */
  home: string;
  /** Every environment that has something to show, in order of name. */
  groupsByEnv: Map<string, StoredGroup[]>;
  /** `group_id` is 0 for none. */
  agents: { env: string; group_id: number; state: State; count: number }[];
  incidents: { env: string; kind: string; count: number }[];
  outbox: { env: string; count: number; oldest_at: number }[];
}

const fleetRow = z.object({
  agents: z
    .array(z.object({ env: z.string(), group_id: z.number(), state: z.enum(STATES), count: z.number() }))
    .nullable(),
  incidents: z.array(z.object({ env: z.string(), kind: z.string(), count: z.number() })).nullable(),
  outbox: z.array(z.object({ env: z.string(), count: z.number(), oldest_at: z.number() })).nullable(),
});

/** Of one environment, or of all. States come from the same rule as on the Fleet page. */
export async function readFleet(db: Db, env: string | undefined, now: number): Promise<FleetFigures> {
  const observed = await readObserved(db, now, now);
  const visible = all(equals(sql`env`, env));
  const found = await row(
    db,
    fleetRow,
    // The offset hides the fleet's size from the planner, which would sort where a small hash table will do.
    sql`select
      (select json_agg(a) from (
        select env, part as group_id, state, count(*) from (
          select env, coalesce(group_id, 0) as part, state from ${await agentsAt(db, now)} where ${visible} offset 0) members
        group by 1, 2, 3) a) as agents,
      (select json_agg(i) from (
        select env, kind, count(*) from incidents where resolved_at is null and ${visible} group by 1, 2) i) as incidents,
      (select json_agg(o) from (
        select env, count(*), min(d.created_at) as oldest_at from deliveries d join incidents i on i.id = d.incident
        where d.status = 'pending' and ${visible} group by 1) o) as outbox`,
  );
  const groups = await readGroups(db, visible);
  const ids = new Set(groups.map(({ id }) => id));
  // The members of a deleted group keep its id until they are matched anew.
  const agents = (found.agents ?? []).map((row) => (ids.has(row.group_id) ? row : { ...row, group_id: 0 }));
  const [incidents, outbox] = [found.incidents ?? [], found.outbox ?? []];
  const home = env ?? 'production';
  const envs = [home, ...[...groups, ...agents, ...incidents, ...outbox].map(({ env }) => env)].sort();
  const byEnv = groupBy(groups, ({ env }) => env);
  const groupsByEnv = new Map(envs.map((env) => [env, byEnv.get(env) ?? []]));
  return { observing: observed.observing, home, groupsByEnv, agents, incidents, outbox };
}
