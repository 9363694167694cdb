import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, type Db, insertAll, insertFrom, rows } from '@/db/sql';
import type { Placement } from '@/lib/agents/group-rules/place-agents';
import type { Rules } from '@/lib/agents/group-rules/rules';
import { DAY, type Range } from '@/lib/core/time';
import type { LockedAgent } from './agent-record';
import type { EndedOutage } from './agent-state';
import { applyRules } from './outage-parts';

export interface OutagePlan {
  agent: LockedAgent;
  rules: Rules;
  /** Its earlier outages follow other rules. */
  isRegrouped: boolean;
  raw: EndedOutage[];
  outages: EndedOutage[];
}

type Owned = EndedOutage & { agent: LockedAgent };

const OUTAGE: Columns<Owned> = {
  agent: ['int', ({ agent }) => agent.id],
  env: ['text', ({ agent }) => agent.env],
  workspace_id: ['text', ({ agent }) => agent.workspace_id],
  started_at: ['bigint', ({ startedAt }) => startedAt],
  ended_at: ['bigint', ({ endedAt }) => endedAt],
  ending: ['text', ({ ending }) => ending],
  attempts: ['int', ({ attempts }) => attempts],
  gave_up: ['boolean', ({ gaveUp }) => gaveUp],
  first_reason: ['text', ({ first }) => first.reason],
  first_http_status: ['int', ({ first }) => first.status],
  last_reason: ['text', ({ last }) => last.reason],
  last_http_status: ['int', ({ last }) => last.status],
  no_instance_id: ['boolean', ({ instance }) => instance === ''],
  service: ['text', ({ service }) => service],
  release: ['text', ({ release }) => release],
};

const RAW: Columns<Owned> = {
  agent: ['int', ({ agent }) => agent.id],
  started_at: ['bigint', ({ startedAt }) => startedAt],
  ended_at: ['bigint', ({ endedAt }) => endedAt],
  outage: ['json', (outage) => JSON.stringify({ ...outage, agent: undefined, causes: undefined })],
};

/** Parts of a `with` that write to `outages`, and note the days whose rollups that puts behind. Every write goes through here. */
export const changeOutages = (statement: SQL): SQL => sql`changed as (${statement} returning o.env, o.started_at),
  noted as (insert into outage_changes select distinct env, started_at - started_at % ${DAY} from changed)`;

async function addOutages(tx: Db, outages: readonly Owned[], onConflict: SQL = sql``): Promise<void> {
  if (outages.length === 0) return;
  await tx.execute(
    sql`with ${changeOutages(sql`${insertFrom('outages as o', outages, OUTAGE)} ${onConflict}`)} select`,
  );
}

/** An outage that ends as it begins may be followed by a crash in the same millisecond, and a start is a key. */
const lastOfEachStart = (outages: readonly EndedOutage[]): EndedOutage[] =>
  outages.filter(({ startedAt }, index) => startedAt !== outages[index + 1]?.startedAt);

export function planOutages(
  agent: LockedAgent,
  placement: Placement,
  folded: readonly EndedOutage[],
  gaps: readonly Range[],
  now: number,
): OutagePlan {
  const rules = agent.isExpected ? { ...placement.rules, retireMs: undefined } : placement.rules;
  return {
    agent,
    rules,
    isRegrouped: agent.rulesDigest !== placement.rulesDigest,
    raw: lastOfEachStart(folded).filter(({ parts }) => parts),
    outages: lastOfEachStart(folded.flatMap((outage) => applyRules(outage, rules, gaps, now))),
  };
}

const ownedBy = (agent: LockedAgent, outages: readonly EndedOutage[]): Owned[] =>
  outages.map((outage) => ({ ...outage, agent }));

/** Call once the stored outages that the plans replace are deleted. */
export async function saveOutages(
  tx: Db,
  plans: readonly OutagePlan[],
  gaps: readonly Range[],
  now: number,
): Promise<void> {
  const earlier = await takeEarlier(
    tx,
    plans.filter(({ isRegrouped }) => isRegrouped),
    gaps,
    now,
  );
  await addOutages(
    tx,
    plans.flatMap(({ agent, outages }) => ownedBy(agent, outages)),
  );
  await insertAll(
    tx,
    'raw_outages',
    plans.flatMap(({ agent, raw }) => ownedBy(agent, raw)),
    RAW,
  );
  await addOutages(tx, earlier, sql`on conflict do nothing`);
}

const rawRow = z.object({ agent: z.number(), outage: z.string() });

/** Deletes the outages that were made from these agents' raw ones, and returns what today's rules make of them. */
async function takeEarlier(
  tx: Db,
  plans: readonly OutagePlan[],
  gaps: readonly Range[],
  now: number,
): Promise<Owned[]> {
  if (plans.length === 0) return [];
  const byAgent = new Map(plans.map((plan) => [plan.agent.id, plan]));
  const found = await rows(
    tx,
    rawRow,
    sql`with raw as (select * from raw_outages where agent = any(${array([...byAgent.keys()], 'int')})),
        ${changeOutages(sql`delete from outages o using raw
          where o.agent = raw.agent and o.started_at between raw.started_at and raw.ended_at and o.ended_at <= raw.ended_at`)}
        select agent, outage from raw`,
  );
  return found.flatMap(({ agent, outage }) => {
    const plan = byAgent.get(agent);
    return plan ? ownedBy(plan.agent, applyRules(JSON.parse(outage) as EndedOutage, plan.rules, gaps, now)) : [];
  });
}
