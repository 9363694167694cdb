import { sql } from 'drizzle-orm';
import { type Db, rows } from '@/db/sql';
import { type AgentName, keyOf, named } from '@/lib/liveness/agent-record';

/** About 100,000 usual agents. Past it the memory starts afresh, and each agent takes the long way once. */
const MAX_CHARACTERS = 48_000_000;

/** An agent's row as this process last saw it. */
export interface KnownAgent {
  id: number;
  /** The row's `xmin`, which every write changes, whichever replica makes it. */
  version: number;
  record: string;
}

export interface KnownAgents {
  get: (key: string) => KnownAgent | undefined;
  set: (key: string, agent: KnownAgent) => void;
  clear: () => void;
  /** Reads these anew, without a lock. */
  load: (names: readonly AgentName[]) => Promise<void>;
}

/** A guess and no more: a write that rests on it checks the version first. */
export function createKnownAgents(db: Db): KnownAgents {
  const known = new Map<string, KnownAgent>();
  let characters = 0;

  function clear(): void {
    known.clear();
    characters = 0;
  }

  function set(key: string, agent: KnownAgent): void {
    if (characters > MAX_CHARACTERS) clear();
    characters += agent.record.length - (known.get(key)?.record.length ?? 0);
    known.set(key, agent);
  }

  return {
    get: (key) => known.get(key),
    set,
    clear,
    async load(names) {
      const found = await rows<AgentName & KnownAgent>(
        db,
        sql`select id, xmin::text::bigint as version, env, workspace_id, agent_id, record from agents where ${named(names)}`,
      );
      for (const row of found) set(keyOf(row), { id: row.id, version: row.version, record: row.record });
    },
  };
}
