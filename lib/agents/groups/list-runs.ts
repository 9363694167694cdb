import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, rows } from '@/db/sql';
import { findGroup } from '@/lib/agents/group-rules/group-rows';
import { type Rules, rulesOf } from '@/lib/agents/group-rules/rules';
import { dueTimeOf } from '@/lib/agents/group-rules/schedule';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { readObserved } from '@/lib/agents/liveness/observe';
import { observedAfter } from '@/lib/agents/liveness/observed';
import { signalKeysOf } from '@/lib/agents/liveness/stored-signals';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging } from '@/lib/core/api/queries';
import { DAY, FOR_EVER, iso, isoOrNull, type Range } from '@/lib/core/time';
import type { Run, RunList } from './replies';

export const runsQuery = z.object({ ...paging, workspace_id: name.optional(), agent_id: name.optional() });

const runRow = z.object({
  agent: z.number(),
  workspace_id: z.string(),
  agent_id: z.string(),
  instance_id: z.string().nullable(),
  started_at: z.number(),
  last_at: z.number(),
  ended_at: z.number().nullable(),
  exit_code: z.number().nullable(),
  /** Tells apart two runs that an agent began at once. */
  digest: z.number(),
  running: z.boolean(),
});

/** The members' runs, newest first, for as long as heartbeats are kept. A run is an instance, or without one, all up to a stop. */
export async function listRuns(
  db: Db,
  env: string,
  groupName: string,
  query: z.infer<typeof runsQuery>,
  now: number,
): Promise<RunList> {
  const { id, definition } = await findGroup(db, env, groupName);
  const cursor = readCursor(query.cursor, 3);
  const member = all(
    sql`group_id = ${id}`,
    equals(sql`workspace_id`, query.workspace_id),
    equals(sql`agent_id`, query.agent_id),
  );
  const found = await rows(
    db,
    runRow,
    sql`with jobs as materialized (
          select id, workspace_id, agent_id, last_signal_at, due_at, state from ${await agentsAt(db, now)} where ${member}),
        kinds as materialized (
          select day, agent, digest, fields::json ->> 'instance_id' as instance_id,
            coalesce(fields::json ->> 'stopping' = 'true', false) as exits, (fields::json ->> 'exit_code')::numeric as exit_code
          from profiles where agent in (select id from jobs)),
        marked as (
          select s.agent, time, s.digest, instance_id, exits, exit_code, count(*) filter (where exits and instance_id is null)
            over (partition by s.agent order by time, exits rows between unbounded preceding and 1 preceding) as earlier
          from ${signalKeysOf(sql`array(select id from jobs)`)} s
            join kinds k on (k.day, k.agent, k.digest) = (time - time % ${sql.raw(String(DAY))}, s.agent, s.profile)),
        runs as (
          select agent, instance_id, min(time) as started_at, max(time) as last_at, min(time) filter (where exits) as ended_at,
            (array_agg(exit_code order by coalesce(exit_code, 0) = 0, time) filter (where exits))[1] as exit_code,
            (array_agg(digest order by time, digest))[1] as digest
          from marked group by agent, instance_id, case when instance_id is null then earlier end)
        select runs.*, workspace_id, agent_id,
          last_at + due_at - last_signal_at >= ${now} or (state = 'unknown' and last_at = last_signal_at) as running
        from runs join jobs on id = agent
        where ${all(cursor && sql`array[started_at, agent, digest] < ${array(cursor, 'bigint')}`)}
        order by started_at desc, agent desc, digest desc limit ${query.limit + 1}`,
  );
  const { page, next_cursor } = paginate(found, query.limit, (row) => [row.started_at, row.agent, row.digest]);
  const { schedule } = rulesOf(definition);
  const { gaps } = await readObserved(db, schedule ? dueTimeOf(schedule, page.at(-1)?.started_at ?? now) : now, now);
  const runs = page.map((run): Run => {
    const { workspace_id, agent_id, instance_id, started_at, last_at, ended_at, exit_code } = run;
    return {
      workspace_id,
      agent_id,
      instance_id,
      exit_code,
      due_at: isoOrNull(schedule && dueTimeOf(schedule, started_at)),
      started_at: iso(started_at),
      ended_at: isoOrNull(ended_at),
      duration_ms: ended_at === started_at ? null : (ended_at ?? last_at) - started_at,
      outcome: outcomeOf(run, schedule, gaps),
    };
  });
  return { as_of: iso(now), runs, next_cursor };
}

/** Only `stopped` is in time, as availability counts it. */
function outcomeOf(
  { started_at, ended_at, exit_code, running }: z.infer<typeof runRow>,
  schedule: Rules['schedule'],
  gaps: readonly Range[],
): Run['outcome'] {
  if (ended_at === null) return running ? 'running' : 'silent';
  if (exit_code) return 'failed';
  if (!schedule) return 'stopped';
  if (started_at > observedAfter(gaps, dueTimeOf(schedule, started_at), schedule.graceMs)) return 'late';
  return ended_at - started_at > (schedule.maxRunMs ?? FOR_EVER) ? 'too_long' : 'stopped';
}
