import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Columns, type Db, insertFrom, rows, unnest } from '@/db/sql';
import type { LockedAgent } from '@/lib/agents/liveness/agent-record';
import { isUnverified } from '@/lib/agents/liveness/signal';
import { DAY, floorTo } from '@/lib/core/time';
import { outcomeOf } from '@/lib/events/event';
import { digestOf, fingerprint } from '@/lib/events/identity';
import { type PackedSignal, packSignal } from '@/lib/events/signal-row';
import type { AgentEntry } from '@/lib/ingest/prepare/entry';
import { guardsItself } from './claim-identities';

export type SignalEntry = AgentEntry & { agent: LockedAgent; profile?: number };

type Packed = PackedSignal & { day: number; profile: number };
type Row = Packed & { entry: SignalEntry };

const SIGNAL: Columns<Row> = {
  time: ['bigint', ({ entry }) => entry.time],
  digest: ['bigint', ({ entry }) => entry.digest],
  profile: ['bigint', ({ profile }) => profile],
  agent: ['int', ({ entry }) => entry.agent.id],
  heartbeat: ['boolean', ({ entry }) => entry.event.event === 'heartbeat'],
  rest: ['json', ({ rest }) => rest],
  unclaimed: ['uuid', ({ entry }) => (guardsItself(entry) ? entry.identity : null)],
};

const PROFILE: Columns<Row> = {
  day: ['bigint', ({ day }) => day],
  digest: ['bigint', ({ profile }) => profile],
  agent: ['int', ({ entry }) => entry.agent.id],
  outcome: ['text', ({ entry }) => outcomeOf(entry.event)],
  release: ['text', ({ entry }) => entry.event.release],
  fields: ['json', ({ fields }) => fields],
};

export function packEntry({ env, event, skewMs, time, keyId }: AgentEntry): Packed {
  const { fields, rest } = packSignal(event, skewMs);
  const day = floorTo(time, DAY);
  // With whose it is and all else that the fold must hear of, so that a change of it misses the fast path.
  const whose = `${env}\0${event.workspace_id}\0${event.agent_id}\0${keyId}`;
  const profile = digestOf(fingerprint(`${whose} ${day} ${isUnverified(event)}${fields}`));
  return { fields, rest, day, profile };
}

const insertedRow = z.object({ key: z.string() });

/** Stores signals of locked agents, and returns those that were new. */
export async function insertSignals(tx: Db, entries: readonly SignalEntry[]): Promise<Set<SignalEntry>> {
  if (entries.length === 0) return new Set();
  const packed = entries.map((entry): Row => Object.assign(packEntry(entry), { entry }));

  const profiles = new Map<string, Row>();
  for (const row of packed) {
    const { agent } = row.entry;
    if (agent.profile !== row.profile) profiles.set(`${agent.id}:${row.profile}`, row);
    agent.profile = row.profile;
    row.entry.profile = row.profile;
  }
  const withProfiles =
    profiles.size > 0
      ? sql`with noted as (${insertFrom('profiles', [...profiles.values()], PROFILE)} on conflict do nothing)`
      : sql``;

  // An earlier try may have been shifted to another time, and then left its identity in `identities`.
  const inserted = await rows(
    tx,
    insertedRow,
    sql`${withProfiles} insert into signals (time, digest, profile, agent, heartbeat, rest)
        select time, digest, profile, agent, heartbeat, rest from ${unnest('s', packed, SIGNAL)}
        where (select true from identities i where i.of_signal and i.sent_time = s.time and i.identity = s.unclaimed) is null
        on conflict do nothing returning concat_ws(':', agent, time, digest) as key`,
  );
  const keys = new Set(inserted.map(({ key }) => key));
  return new Set(entries.filter(({ agent, time, digest }) => keys.delete(`${agent.id}:${time}:${digest}`)));
}
