import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, rows } from '@/db/sql';
import { agentInScope } from '@/lib/agents/group-rules/scope';
import { agentsAt, hasTrait } from '@/lib/agents/liveness/agent-view';
import { rankFactors } from './factors';
import { type IncidentRow, inPart, inWorkspaces, type Part } from './part';
import type { Incident } from './replies';

/** Only common values can be factors, and a fleet may have as many hosts as agents. */
const MOST_SHARES = 500;

const shareRow = z.object({ dimension: z.string(), value: z.string(), affected: z.number(), population: z.number() });

/** Compares a part's agents with the others that are meant to be running: its owner's, or else the whole fleet. */
export async function readFactors(
  db: Db,
  { id, env, owner }: IncidentRow,
  part: Part,
  now: number,
): Promise<Pick<Incident, 'factors' | 'population'>> {
  const own: SQL = sql`members m where m.incident = ${id} and m.agent is not null`;
  const others = all(
    sql`env = ${env}`,
    agentInScope(env, { owner: owner ?? undefined }),
    inWorkspaces(sql`workspace_id`, part),
    sql`not exists (select from ${own} and m.agent = agents.id)`,
  );
  // Agents are grouped first, so that each distinct set of labels is parsed once.
  const shares = await rows(
    db,
    shareRow,
    sql`with fleet as (
          select workspace_id, release, host, labels, count(*) as affected, count(*) as population
          from ${own} and ${inPart(part)} group by 1, 2, 3, 4
          union all
          select workspace_id, release, host, labels, 0, count(*) from ${await agentsAt(db, now)}
          where ${others} and ${hasTrait('expected')} group by 1, 2, 3, 4)
        select dimension, value, sum(affected)::int as affected, sum(population)::int as population
        from fleet cross join lateral (
          values ('', ''), ('workspace_id', workspace_id), ('release', release), ('host', host)
          union all select 'labels.' || key, value from json_each_text(labels::json)
        ) as trait(dimension, value)
        where value is not null group by 1, 2 having sum(affected) > 0 order by 3 desc, 1, 2 limit ${MOST_SHARES}`,
  );
  const fleet = shares.find(({ dimension }) => dimension === '') ?? { affected: 0, population: 0 };
  return { factors: rankFactors(shares, fleet), population: fleet.population };
}
