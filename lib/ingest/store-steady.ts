import { sql } from 'drizzle-orm';
import { arrays, type Columns, type Db, rows } from '@/db/sql';
import { groupBy } from '@/lib/collections';
import { keyOf, parseRecord, writeRecord } from '@/lib/liveness/agent-record';
import { type Deadlines, flagsOf } from '@/lib/liveness/deadlines';
import { MAX_PROOF_GAP_MS } from '@/lib/liveness/observed';
import type { Pass } from '@/lib/liveness/save-passes';
import { toSignal } from '@/lib/liveness/signal';
import { passSteadily } from '@/lib/liveness/steady';
import { guardsItself } from './claim-identities';
import { type AgentEntry, type Entry, isFromAgent, nameOf } from './entry';
import { packEntry } from './insert-signals';
import type { KnownAgent, KnownAgents } from './known-agents';

interface Hope {
  key: string;
  entry: AgentEntry;
}

interface Beat extends Hope {
  version: number;
  record: string;
  profile: number;
  rest: string;
  pass: Pass & { deadlines: Deadlines };
}

/** In the order in which `save_beats`, of the first migration, takes them. */
const BEAT: Columns<Beat> = {
  id: ['int', ({ pass }) => pass.agent.id],
  version: ['bigint', ({ version }) => version],
  record: ['json', ({ record }) => record],
  down_since: ['bigint', ({ pass }) => pass.deadlines.downSince],
  due_at: ['bigint', ({ pass }) => pass.deadlines.dueAt],
  flags: ['json', ({ pass }) => flagsOf(pass.deadlines)],
  time: ['bigint', ({ entry }) => entry.time],
  digest: ['bigint', ({ entry }) => entry.digest],
  identity: ['uuid', ({ entry }) => entry.identity],
  profile: ['bigint', ({ profile }) => profile],
  rest: ['json', ({ rest }) => rest],
  through: ['bigint', ({ pass }) => pass.checkpoints[0]?.through],
  checkpoint: ['json', ({ pass }) => pass.checkpoints[0]?.track],
};

/** Returns the beats left out: their agents have changed since they were seen, or they need a closer look. */
async function saveBeats(db: Db, known: KnownAgents, beats: Beat[], now: number, stored: Set<Entry>): Promise<Beat[]> {
  if (beats.length === 0) return [];
  beats.sort((a, b) => a.pass.agent.id - b.pass.agent.id);
  const [saved] = await rows<{ new_version: number; saved_ids: number[] | null }>(
    db,
    sql`select * from save_beats(${now - MAX_PROOF_GAP_MS}::bigint, ${arrays(beats, BEAT)})`,
  );
  const ids = new Set(saved?.saved_ids);
  return beats.filter(({ key, entry, record, pass: { agent } }) => {
    if (!saved || !ids.has(agent.id)) return true;
    known.set(key, { id: agent.id, version: saved.new_version, record });
    stored.add(entry);
    return false;
  });
}

function toBeat({ key, entry }: Hope, known: KnownAgent | undefined, now: number): Beat | undefined {
  if (!known) return undefined;
  const agent = Object.assign(parseRecord(known.record), nameOf(entry), { id: known.id });
  const { profile, rest } = packEntry(entry);
  const pass = profile === agent.profile ? passSteadily(agent, toSignal(entry), now) : undefined;
  return pass && { key, entry, version: known.version, record: writeRecord(agent), profile, rest, pass };
}

/**
 * The short way for most of all traffic: a heartbeat of an agent that is online and has nothing new to say.
 * One statement and no transaction. Returns the entries stored; all others are for `storeEntries`.
 */
export async function storeSteady(
  db: Db,
  known: KnownAgents,
  entries: readonly Entry[],
  now: number,
): Promise<Set<Entry>> {
  const stored = new Set<Entry>();
  const hopes: Hope[] = [];
  for (const [key, [entry, another]] of groupBy(entries.filter(isFromAgent), (own) => keyOf(nameOf(own)))) {
    if (entry?.event.event === 'heartbeat' && !another && guardsItself(entry)) hopes.push({ key, entry });
  }
  const attempt = (some: readonly Hope[]): Promise<Beat[]> =>
    saveBeats(
      db,
      known,
      some.flatMap((hope) => toBeat(hope, known.get(hope.key), now) ?? []),
      now,
      stored,
    );

  const missed = await attempt(hopes);
  if (missed.length === 0) return stored;
  // Most likely another replica took their last heartbeats.
  await known.load(missed.map(({ entry }) => nameOf(entry)));
  await attempt(missed);
  return stored;
}
