import { sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { arrays, type Columns, type Db, row } from '@/db/sql';
import { CHECKPOINT_EVERY } from '@/lib/agents/liveness/advance-agents';
import { keyOf } from '@/lib/agents/liveness/agent-record';
import { isPlainHeartbeat } from '@/lib/agents/liveness/fast-path';
import { MAX_PROOF_GAP_MS } from '@/lib/agents/liveness/observed';
import { mayBePacked } from '@/lib/agents/liveness/packs';
import { noProgressOf } from '@/lib/agents/liveness/signal';
import { type AgentEntry, type Entry, isFromAgent, nameOf } from '@/lib/ingest/prepare/entry';
import { packEntry, type SignalEntry } from './insert-signals';

/** For the names of about 300,000 agents. */
const NAME_BYTES = 40 * 1024 * 1024;

interface Beat {
  agent: number;
  entry: AgentEntry;
  profile: number;
  rest: string;
}

/** In the order in which `store_heartbeats` takes them. */
const BEAT: Columns<Beat> = {
  agent: ['int', ({ agent }) => agent],
  time: ['bigint', ({ entry }) => entry.time],
  // Seldom another, and numbers this long are slow to write.
  sent_time: ['bigint', ({ entry }) => (entry.sentTime === entry.time ? null : entry.sentTime)],
  // Seldom needed, so not parsed as a UUID until then.
  identity: ['json', ({ entry }) => entry.identity],
  digest: ['bigint', ({ entry }) => entry.digest],
  profile: ['bigint', ({ profile }) => profile],
  rest: ['json', ({ rest }) => rest],
  no_progress_ms: ['int', ({ entry }) => noProgressOf(entry.event)],
  delay_ms: ['bigint', ({ entry }) => entry.delayMs],
};

function mayTakeFastPath(entry: AgentEntry, now: number): boolean {
  // One that was moved to a later time may have been stored at its own before.
  const isMovedOn = entry.sentTime !== 0 && entry.sentTime < entry.time;
  return isPlainHeartbeat(entry) && !isMovedOn && !mayBePacked(entry.sentTime, now);
}

const storedRow = z.object({ agents: z.array(z.number()).nullable() });

/** For most of all traffic, heartbeats that say nothing new: one statement, and no fold. */
export interface FastPath {
  /** Returns the entries stored; all others are for `storeEntries`. */
  store: (entries: readonly Entry[], now: number) => Promise<Set<Entry>>;
  /** Takes the agents' ids from entries that have been through `storeEntries`. */
  learn: (entries: readonly (Entry & Partial<Pick<SignalEntry, 'agent'>>)[]) => void;
}

export function createFastPath(db: Db): FastPath {
  // An id may go stale, as when the database is restored. It then fits no row, since a profile's digest holds the name.
  const ids = new LRUCache<string, number>({ maxSize: NAME_BYTES, sizeCalculation: (_, name) => 100 + name.length });

  function beatsAmong(entries: readonly Entry[], now: number): Beat[] {
    const onlySignals = new Map<number, AgentEntry | null>();
    for (const entry of entries) {
      if (!isFromAgent(entry)) continue;
      const agent = ids.peek(keyOf(nameOf(entry)));
      if (agent !== undefined) onlySignals.set(agent, onlySignals.has(agent) ? null : entry);
    }
    const beats: Beat[] = [];
    for (const [agent, entry] of onlySignals) {
      if (!entry || !mayTakeFastPath(entry, now)) continue;
      const { profile, rest } = packEntry(entry);
      beats.push({ agent, entry, profile, rest });
    }
    return beats.sort((a, b) => a.agent - b.agent);
  }

  return {
    async store(entries, now) {
      const beats = beatsAmong(entries, now);
      if (beats.length === 0) return new Set();
      const { agents } = await row(
        db,
        storedRow,
        sql`select store_heartbeats(${now}, ${now - MAX_PROOF_GAP_MS}, ${CHECKPOINT_EVERY}, ${arrays(beats, BEAT)}) as agents`,
      );
      const stored = new Set(agents);
      return new Set(beats.filter(({ agent }) => stored.has(agent)).map(({ entry }) => entry));
    },
    learn(entries) {
      for (const { agent } of entries) if (agent) ids.set(keyOf(agent), agent.id);
    },
  };
}
