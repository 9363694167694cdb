import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals, rows } from '@/db/sql';
import { agentInScope, scopeFilter } from '@/lib/agents/group-rules/scope';
import {
  type Evidence,
  type ReleaseScope,
  readAgentEvidence,
  readOperationWindows,
} from '@/lib/analysis/releases/read-evidence';
import { name } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { DAY, iso } from '@/lib/core/time';
import { decide } from './decide';
import { findReleases } from './find-releases';
import type { ReleaseGate } from './replies';
import { type GateEvidence, LONG_OUTAGE } from './trials';

/** A group or an owner narrows the agents. Operations belong to no group, and all of the service's are counted. */
export const gateQuery = z.object({
  service: name,
  release: name,
  baseline: name.optional().describe('By default, the release that was busiest when this one appeared.'),
  workspace_id: name.optional(),
  group: scopeFilter.group,
  owner: scopeFilter.owner,
});
type Query = z.infer<typeof gateQuery>;

const hostRow = z.object({ k: z.number(), n: z.number() });

/** An agent that names no host is taken to have its own. Hosts with none offline come as one row. */
function readHosts(db: Db, scope: ReleaseScope, since: number): Promise<GateEvidence['hosts']> {
  const { env, release, workspace_id, to } = scope;
  return rows(
    db,
    hostRow,
    sql`select count(agent) as k, count(*) as n
        from agents left join (
          select distinct agent from outages
          where env = ${env} and release = ${release} and (ended_at is null or ended_at > ${since})
            and coalesce(ended_at, ${to}::bigint) - started_at > ${LONG_OUTAGE}
        ) offline on agent = id
        where env = ${env} and release = ${release} and lifecycle = 'active' and last_signal_at is not null
          and ${all(equals(sql`workspace_id`, workspace_id), agentInScope(env, scope))}
        group by case when agent is not null then coalesce('host ' || host, id::text) end`,
  );
}

const operationsOf = ({ windows }: Evidence): number => sum(windows, ({ operations }) => operations);

async function gate(db: Db, env: string, query: Query, now: number): Promise<ReleaseGate> {
  const { service, workspace_id, group, owner } = query;
  const pair = await findReleases(db, env, query);
  const since = Math.min(pair.b.firstSeenAt, now);
  async function read(release: string, from: number): Promise<GateEvidence & { from: number }> {
    const scope = { env, service, release, workspace_id, group, owner, from, to: now + 1 };
    const [windows, hosts] = [await readOperationWindows(db, scope), await readHosts(db, scope, since)];
    return { from, windows, hosts, ...(await readAgentEvidence(db, scope)) };
  }
  const b = await read(pair.b.release, since);
  const beside = await read(pair.a.release, since);
  // Over the same time, trouble that is no release's fault hits both. A baseline that was replaced has only its past.
  const ranBeside =
    operationsOf(beside) + beside.hours > 0 &&
    operationsOf(beside) >= operationsOf(b) / 2 &&
    beside.hours >= b.hours / 2;
  const a = ranBeside ? beside : await read(pair.a.release, since - DAY);
  return {
    ...{ as_of: iso(now), service },
    a: { release: pair.a.release, from: iso(a.from) },
    b: { release: pair.b.release, from: iso(b.from) },
    ...decide({ a, b }, { from: since, to: now }),
  };
}

export const readGate = (db: Db, env: string, query: Query, now: number): Promise<ReleaseGate> =>
  db.transaction((tx) => gate(tx, env, query, now), { isolationLevel: 'repeatable read', accessMode: 'read only' });
