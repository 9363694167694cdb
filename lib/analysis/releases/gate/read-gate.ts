import { z } from 'zod';
import type { Db } from '@/db/sql';
import { scopeFilter } from '@/lib/agents/group-rules/scope';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { type Evidence, readAgentEvidence, readOperationWindows } from '@/lib/analysis/releases/read-evidence';
import { name } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { DAY, iso } from '@/lib/core/time';
import { decide } from './decide';
import { findReleases } from './find-releases';
import { readHosts, readPoolCrashes } from './read-agents';
import type { ReleaseGate } from './replies';
import type { GateEvidence } from './trials';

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

const operationsOf = ({ windows }: Evidence): number => sum(windows, ({ operations }) => operations);

async function gate(db: Db, env: string, query: Query, now: number): Promise<ReleaseGate> {
  const { service, workspace_id, group, owner } = query;
  const pair = await findReleases(db, env, query);
  const since = Math.min(pair.b.firstSeenAt, now);
  const agents = await agentsAt(db, now);
  async function read(release: string, from: number): Promise<GateEvidence & { from: number }> {
    const scope = { env, service, release, workspace_id, group, owner, from, to: now + 1 };
    const [windows, hosts] = [await readOperationWindows(db, scope), await readHosts(db, agents, scope, since)];
    const evidence = await readAgentEvidence(db, scope);
    const outages = [...evidence.outages, ...(await readPoolCrashes(db, scope))];
    return { from, windows, hosts, ...evidence, outages: outages.sort((x, y) => x.started_at - y.started_at) };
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
    as_of: iso(now),
    service,
    a: { release: pair.a.release, from: iso(a.from) },
    b: { release: pair.b.release, from: iso(b.from) },
    ...decide({ a, b }, { from: since, to: now }),
  };
}

export const readGate = (db: Db, env: string, query: Query, now: number): Promise<ReleaseGate> =>
  db.transaction((tx) => gate(tx, env, query, now), { isolationLevel: 'repeatable read', accessMode: 'read only' });
