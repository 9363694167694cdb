import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { readHorizon } from '@/db/partitions';
import { array, arrays, type Columns, type Db, rows, unnest } from '@/db/sql';
import { NO_GROUP, placeAgents } from '@/lib/agents/group-rules/place-agents';
import { EARLY_MS } from '@/lib/agents/group-rules/schedule';
import { RECORD_COLUMNS, readRecord, recordRow } from '@/lib/agents/liveness/agent-record';
import type { EndedOutage } from '@/lib/agents/liveness/agent-state';
import { present } from '@/lib/agents/liveness/fold';
import { readObserved } from '@/lib/agents/liveness/observe';
import type { Observed } from '@/lib/agents/liveness/observed';
import { rawSpanRow } from '@/lib/agents/liveness/raw-spans';
import { settledUntil } from '@/lib/agents/liveness/recount';
import { readRefusals } from '@/lib/agents/liveness/refusals';
import { ENDINGS } from '@/lib/agents/liveness/vocabulary';
import { groupBy } from '@/lib/core/collections';
import { FOR_EVER } from '@/lib/core/time';
import type { History } from './history';

const agentRow = recordRow.extend({
  id: z.number(),
  workspace_id: z.string(),
  env: z.string(),
  service: z.string().nullable(),
  group_id: z.number().nullable(),
  key_id: z.string().nullable(),
  silence_noted: z.boolean(),
  expect_grace_ms: z.number().nullable(),
  listed_at: z.number().nullable(),
  recount_from: z.number().nullable(),
  rules_digest: z.number(),
});

export interface AgentHistory {
  agent: z.infer<typeof agentRow>;
  /** Its stored spans that began from here on are to be replaced. */
  replaceFrom: number;
  history: History;
}

const outageRow = z.object({
  agent: z.number(),
  raw: z.string().nullable(),
  startedAt: z.number(),
  endedAt: z.number(),
  ending: z.enum(ENDINGS).nullable(),
  reason: z.string().nullable(),
  status: z.number().nullable(),
  release: z.string().nullable(),
});

function toOutage({
  raw,
  startedAt,
  endedAt,
  ending,
  reason,
  status,
  release,
}: z.infer<typeof outageRow>): EndedOutage {
  if (raw !== null) return JSON.parse(raw) as EndedOutage;
  const first = { reason: reason ?? undefined, status: status ?? undefined };
  const unused = { confirmed: true, instance: '', attempts: 0, gaveUp: false, last: first };
  return { ...unused, startedAt, endedAt, ending: ending ?? 'stopped', first, release: release ?? undefined };
}

export const FROM: Columns<{ id: number; from: number }> = {
  id: ['int', ({ id }) => id],
  since: ['bigint', ({ from }) => from],
};

const startRow = z.object({ id: z.number(), started_at: z.number().nullable() });

const ROWS_A_GO = 20_000;
const placeRow = z.object({ place: z.number() });

/** The first of the agents, up to the one whose history fills a go. */
async function asManyAsFit<Wanted extends { id: number; from: number }>(db: Db, wanted: Wanted[]): Promise<Wanted[]> {
  const [full] = await rows(
    db,
    placeRow,
    sql`select place from unnest(${arrays(wanted, FROM)}) with ordinality as a(id, since, place), lateral (
          select from outages where agent = id and started_at >= since
          union all select from raw_spans where agent = id and ended_at >= since offset 0) h
        offset ${ROWS_A_GO} limit 1`,
  );
  return wanted.slice(0, full?.place);
}

/** The histories of as many of these agents as fit, each from the start of the last stored span that is sure to stay. */
export async function readHistories(
  db: Db,
  ids: readonly number[],
  now: number,
): Promise<{ histories: AgentHistory[]; observed: Observed; isCut: boolean }> {
  const agents = await rows(
    db,
    agentRow,
    sql`select id, env, workspace_id, service, group_id, key_id, silence_noted, expect_grace_ms, recount_from, rules_digest,
          case when listed_observed is not null then created_at end as listed_at, ${RECORD_COLUMNS}
        from agents where id = any(${array(ids, 'int')})`,
  );
  const placements = await placeAgents(
    db,
    agents.map(({ id, group_id }) => ({ id, groupId: group_id })),
    [],
  );
  const changed = agents.map((agent) => {
    const record = readRecord(agent);
    const { rules, rulesDigest } = placements.get(agent.id) ?? NO_GROUP;
    // A due run is settled by later signals, so the job notes the first that is not.
    const unsettled = Math.min(
      agent.recount_from ?? FOR_EVER,
      rules.schedule ? FOR_EVER : settledUntil(record.agentState),
    );
    return { id: agent.id, agent, record, rules, from: agent.rules_digest === rulesDigest ? unsettled : 0 };
  });
  const found = await rows(
    db,
    startRow,
    sql`select id, (select max(started_at) from spans where agent = id and started_at < since) as started_at
        from ${unnest('a', changed, FROM)}`,
  );
  const starts = new Map(found.map(({ id, started_at }) => [id, started_at ?? 0]));
  const horizon = await readHorizon(db, 'spans');
  const wanted = await asManyAsFit(
    db,
    changed.map((one) => ({ ...one, from: Math.max(starts.get(one.id) ?? 0, horizon) })),
  );
  const windows = unnest('a', wanted, FROM);
  const outages = groupBy(await rows(db, outageRow, outagesIn(windows)), ({ agent }) => agent);
  const raw = groupBy(
    await rows(
      db,
      rawSpanRow,
      sql`select s.* from ${windows} cross join lateral (
            select agent, kind, started_at as "from", ended_at as "to", release, progress_at as "progressAt", longest_ms as "longestMs"
            from raw_spans where agent = id and ended_at >= since - ${EARLY_MS} offset 0) s`,
    ),
    ({ agent }) => agent,
  );
  const observed = await readObserved(db, 0, now);
  const { gaps } = observed;
  const refusals = await readRefusals(
    db,
    agents.map(({ key_id }) => key_id),
    agents.reduce((earliest, { last_signal_at }) => Math.min(earliest, last_signal_at ?? now), now),
  );

  const histories = wanted.map(({ id, from, agent, record: { agentState, retirements }, rules }): AgentHistory => {
    const { expect_grace_ms: graceMs, listed_at, key_id } = agent;
    // Later rows are the present, as it was when they were stored.
    const foldedUntil = agentState.outage?.startedAt ?? (agentState.last?.at ?? -1) + 1;
    const replaceFrom = starts.get(id) ?? 0;
    const history: History = {
      from,
      present: present(agentState, { gaps, retirements, refusals: refusals.get(key_id) ?? [] }, now),
      outages: (outages.get(id) ?? []).filter(({ startedAt }) => startedAt < foldedUntil).map(toOutage),
      raw: raw.get(id) ?? [],
      rules: graceMs === null ? rules : { ...rules, retireMs: undefined },
      expected: graceMs === null ? undefined : { graceMs, listedAt: listed_at ?? undefined },
      gaps,
    };
    return { agent, replaceFrom, history };
  });
  return { histories, observed, isCut: wanted.length < agents.length };
}

/** Raw where there is a raw one, since the rows that were made from it may follow earlier rules. An agent's never overlap. */
function outagesIn(windows: SQL): SQL {
  const inWindow = (table: string): SQL => sql`${sql.raw(table)} where agent = id and ended_at is not null
    and started_at >= coalesce((select max(started_at) from ${sql.raw(table)} where agent = id and started_at < since), since)`;
  return sql`select o.* from ${windows} cross join lateral (
      select agent, outage as raw, started_at as "startedAt", ended_at as "endedAt",
        null as ending, null as reason, null::int as status, null as release
      from ${inWindow('raw_outages')}
      union all
      select agent, null, started_at, ended_at, ending, first_reason, first_http_status, release from ${inWindow('outages')}
        and not coalesce((select r.ended_at is null or r.ended_at >= outages.ended_at from raw_outages r
          where r.agent = id and r.started_at <= outages.started_at order by r.started_at desc limit 1), false)
      offset 0) o`;
}
