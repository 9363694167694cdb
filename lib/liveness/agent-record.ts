import { type SQL, sql } from 'drizzle-orm';
import { type Columns, type Db, rows, unnest } from '@/db/sql';
import { newTrack, type Track } from './track';

export interface AgentName {
  env: string;
  workspace_id: string;
  agent_id: string;
}

/** What the `record` column holds. */
export interface AgentRecord {
  track: Track;
  retirements: number[];
  /** The profile of its last stored signal, which need not be stored again. */
  profile?: number;
}

export interface LockedAgent extends AgentName, AgentRecord {
  id: number;
}

export const parseRecord = (record: string | null): AgentRecord =>
  record === null ? { track: newTrack(), retirements: [] } : (JSON.parse(record) as AgentRecord);

/** NUL is in no identifier, so no two names share a key. */
export const keyOf = ({ env, workspace_id, agent_id }: AgentName): string => `${env}\0${workspace_id}\0${agent_id}`;

const NAME: Columns<AgentName> = {
  env: ['text', (name) => name.env],
  workspace_id: ['text', (name) => name.workspace_id],
  agent_id: ['text', (name) => name.agent_id],
};

/** Runs a `select` that locks rows of `agents`. */
export async function lockWhere(tx: Db, tail: SQL): Promise<LockedAgent[]> {
  const found = await rows<AgentName & { id: number; record: string | null }>(
    tx,
    sql`select id, env, workspace_id, agent_id, record from ${tail}`,
  );
  return found.map(({ record, ...agent }) => ({ ...agent, ...parseRecord(record) }));
}

/** Locks those of the agents that exist, in order of id so that replicas do not deadlock. */
export function lockAgents(tx: Db, names: readonly AgentName[]): Promise<LockedAgent[]> {
  // The subquery keeps this to one index look-up a name, where the planner might scan the whole fleet.
  return lockWhere(
    tx,
    sql`agents where id = any(array(
          select (select id from agents a where (a.env, a.workspace_id, a.agent_id) = (n.env, n.workspace_id, n.agent_id))
          from ${unnest('n', names, NAME)}))
        order by id for update`,
  );
}

export async function lockOrCreateAgents(
  tx: Db,
  names: readonly AgentName[],
  now: number,
): Promise<Map<string, LockedAgent>> {
  const wanted = new Map(names.map((name) => [keyOf(name), name]));
  const locked = new Map<string, LockedAgent>();
  const lock = async (): Promise<void> => {
    for (const agent of await lockAgents(tx, [...wanted.values()])) {
      locked.set(keyOf(agent), agent);
      wanted.delete(keyOf(agent));
    }
  };
  if (wanted.size > 0) await lock();
  if (wanted.size > 0) {
    await tx.execute(sql`insert into agents (env, workspace_id, agent_id, created_at)
      select n.*, ${now}::bigint from ${unnest('n', [...wanted.values()], NAME)} order by 1, 2, 3 on conflict do nothing`);
    await lock();
  }
  return locked;
}
