import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals, rows } from '@/db/sql';
import { agentInScope } from '@/lib/agents/group-rules/scope';
import type { EndedOutage } from '@/lib/agents/liveness/agent-state';
import { hasFlag } from '@/lib/agents/liveness/agent-view';
import { applyRules } from '@/lib/agents/liveness/outage-parts';
import type { OutageRow, ReleaseScope } from '@/lib/analysis/releases/read-evidence';
import { type GateEvidence, LONG_OUTAGE } from './trials';

const inScope = (scope: ReleaseScope): SQL =>
  all(sql`env = ${scope.env}`, equals(sql`workspace_id`, scope.workspace_id), agentInScope(scope.env, scope));

const hostRow = z.object({ k: z.number(), n: z.number() });

/**
 * `agents` is `agentsAt`. An agent that names no host is taken to have its own. Hosts with none in trouble come as one
 * row. One that hangs, or is killed and restarted at once, has no outage, and is in trouble all the same.
 */
export function readHosts(db: Db, agents: SQL, scope: ReleaseScope, since: number): Promise<GateEvidence['hosts']> {
  const { env, release, to } = scope;
  return rows(
    db,
    hostRow,
    sql`select count(*) filter (where is_bad) as k, count(*) as n from (
          select id, host, agent is not null or state = 'stalled' or (${hasFlag('crash_loop', to)}) is true as is_bad
          from ${agents} left join (
            select distinct agent from outages
            where env = ${env} and release = ${release} and (ended_at is null or ended_at > ${since})
              and coalesce(ended_at, ${to}::bigint) - started_at > ${LONG_OUTAGE}
          ) offline on agent = id
          where ${inScope(scope)} and release = ${release} and lifecycle = 'active' and last_signal_at is not null
            and (state not in ('away', 'retired') or last_signal_at >= ${since})) running
        group by case when is_bad then coalesce('host ' || host, id::text) end`,
  );
}

const rawRow = z.object({ agent: z.number(), outage: z.string() });

/** A crash in a pool is no outage, since another member does the work. It still speaks against the release. */
export async function readPoolCrashes(db: Db, scope: ReleaseScope): Promise<OutageRow[]> {
  const { service, release, from, to } = scope;
  const found = await rows(
    db,
    rawRow,
    sql`select agent, outage from raw_outages
        where agent = any(array(select id from agents where ${inScope(scope)} and last_signal_at >= ${from}
            and group_id in (select id from groups where kind = 'pool')))
          and (ended_at is null or ended_at >= ${from}) and strpos(outage, '"crash":true') > 0`,
  );
  return found.flatMap(({ agent, outage: text }) => {
    const outage = JSON.parse(text) as EndedOutage;
    const counted = applyRules(outage, { away: 'pool' }, [], to).map(({ startedAt }) => startedAt);
    return (outage.parts ?? [])
      .filter((part) => part.quiet?.crash && part.service === service && part.release === release)
      .filter(({ startedAt }) => startedAt >= from && !counted.includes(startedAt))
      .map(({ startedAt, instance }): OutageRow => {
        return { agent, started_at: startedAt, length_ms: 0, ending: 'stopped', no_instance_id: instance === '' };
      });
  });
}
