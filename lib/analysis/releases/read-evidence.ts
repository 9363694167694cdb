import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, type Db, equals, row, rows } from '@/db/sql';
import { agentInScope, outageInScope, type Scope } from '@/lib/agents/group-rules/scope';
import { ENDINGS } from '@/lib/agents/liveness/vocabulary';
import type { Sample } from '@/lib/analysis/bursts/design-effects';
import { readWindows } from '@/lib/analysis/bursts/read-windows';
import { operationFigures, sessionOpenFigures } from '@/lib/analysis/recovery/figures';
import { parseFailureKey } from '@/lib/analysis/rollups/keys';
import type { RollupRow } from '@/lib/analysis/rollups/read-rollups';
import type { Span } from '@/lib/core/api/replies';
import { HOUR, iso, type Range } from '@/lib/core/time';

const outageRow = z.object({
  agent: z.number(),
  started_at: z.number(),
  length_ms: z.number().nullable(),
  ending: z.enum(ENDINGS),
  no_instance_id: z.boolean(),
});
export type OutageRow = z.infer<typeof outageRow>;

export type Failures = ReturnType<typeof parseFailureKey> & { count: number };

/** What a release's operations and session opens did in one window of time. */
export interface Window {
  operations: number;
  successes: number;
  failures: Failures[];
  /** Of the retried opens, those that recovered. */
  opens: Sample;
}

/** All that one release did in a range. */
export interface Evidence {
  windows: Window[];
  /** Oldest first. */
  outages: OutageRow[];
  hours: number;
  /** How many agents those hours are from. */
  agents: number;
  ran: Span | null;
}

export interface ReleaseScope extends Range, Scope {
  env: string;
  service: string;
  release: string;
  workspace_id?: string;
}

function toWindow(rollups: readonly RollupRow[]): Window {
  const { recovered, retried } = sessionOpenFigures(rollups);
  const { total, success } = operationFigures(rollups);
  return {
    operations: total,
    successes: success,
    failures: rollups
      .filter(({ metric }) => metric === 'failure')
      .map(({ key, count }) => ({ ...parseFailureKey(key), count })),
    opens: { k: recovered, n: retried },
  };
}

export async function readOperationWindows(db: Db, scope: ReleaseScope): Promise<Window[]> {
  return (await readWindows(db, { ...scope, metrics: ['operation', 'failure', 'session_open'] })).map(toWindow);
}

const runTimeRow = z.object({
  agents: z.number(),
  ms: z.number().nullable(),
  first: z.number().nullable(),
  last: z.number().nullable(),
});

export async function readAgentEvidence(db: Db, scope: ReleaseScope): Promise<Omit<Evidence, 'windows'>> {
  const { env, release, workspace_id, from, to } = scope;
  const ofRelease = all(sql`env = ${env} and release = ${release}`, equals(sql`workspace_id`, workspace_id));
  // A release interval belongs to a group and a service just as an outage does.
  const inScope = all(ofRelease, outageInScope(env, scope));
  const outages = await rows(
    db,
    outageRow,
    sql`select agent, started_at, ended_at - started_at as length_ms, ending, no_instance_id from outages o
        where ${inScope} and started_at >= ${from} and started_at < ${to} order by started_at`,
  );
  const { agents, ms, first, last } = await row(
    db,
    runTimeRow,
    sql`select count(distinct agent) as agents, sum(ended - began)::bigint as ms, min(began) as first, max(ended) as last
        from (
          select agent, greatest(started_at, ${from}::bigint) as began, least(ended_at, ${to}::bigint) as ended
          from release_intervals o where ${inScope} and ended_at > ${from}
          union all
          select id, greatest(release_since, ${from}::bigint), least(last_signal_at, ${to}::bigint)
          from agents where ${ofRelease} and ${agentInScope(env, scope)}
            and release_since is not null and last_signal_at is not null
        ) clipped
        where ended > began`,
  );
  return {
    outages,
    agents,
    hours: (ms ?? 0) / HOUR,
    ran: first === null || last === null ? null : { from: iso(first), to: iso(last) },
  };
}
