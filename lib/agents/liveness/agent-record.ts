import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { shareLock, takeLock } from '@/db/locks';
import { array, type Columns, type Db, rows, unnest } from '@/db/sql';
import { type AgentState, newAgentState } from './agent-state';
import { catchUp } from './fast-path';

export interface AgentName {
  env: string;
  workspace_id: string;
  agent_id: string;
}

/** What `agent_records` holds. */
export interface AgentRecord {
  agentState: AgentState;
  retirements: number[];
  /** The profile of its last stored signal, which need not be stored again. */
  profile?: number;
}

export interface LockedAgent extends AgentName, AgentRecord {
  id: number;
  groupId: number | null;
  /** Of the rules that its stored outages follow. */
  rulesDigest: number;
  isExpected: boolean;
  /** The key that sent its latest stored signal. */
  keyId: string | null;
}

/** The columns of `agents` that bring a stored record up to date. */
const countersRow = z.object({
  last_signal_at: z.number().nullable(),
  unsaved: z.number(),
  blips: z.number(),
  no_progress_ms: z.number(),
});
const COUNTER_COLUMNS = sql.raw(Object.keys(countersRow.shape).join(', '));

export const recordRow = countersRow.extend({ record: z.string().nullable() });
export const RECORD_COLUMNS = sql`(select record from agent_records where agent = id) as record, ${COUNTER_COLUMNS}`;
export type RecordRow = z.infer<typeof recordRow>;

const namedRow = z.object({ id: z.number(), env: z.string(), workspace_id: z.string(), agent_id: z.string() });
const lockedRow = namedRow.extend({
  ...countersRow.shape,
  group_id: z.number().nullable(),
  rules_digest: z.number(),
  expected: z.boolean(),
  key_id: z.string().nullable(),
});

const newRecord = (): AgentRecord => ({ agentState: newAgentState(), retirements: [] });

export function readRecord({ record, last_signal_at, unsaved, blips, no_progress_ms }: RecordRow): AgentRecord {
  const read = record === null ? newRecord() : (JSON.parse(record) as AgentRecord);
  catchUp(read.agentState, last_signal_at ?? 0, { unsaved, blips, noProgressMs: no_progress_ms });
  return read;
}

/** NUL is in no identifier, so no two names share a key. */
export const keyOf = ({ env, workspace_id, agent_id }: AgentName): string => `${env}\0${workspace_id}\0${agent_id}`;

const NAME: Columns<AgentName> = {
  env: ['text', (name) => name.env],
  workspace_id: ['text', (name) => name.workspace_id],
  agent_id: ['text', (name) => name.agent_id],
};

const storedRow = z.object({ agent: z.number(), record: z.string() });

/** In a statement of its own, so that it sees the write for which the lock had to wait. */
async function readRecords(tx: Db, agents: readonly { id: number }[]): Promise<Map<number, string>> {
  if (agents.length === 0) return new Map();
  const ids = agents.map(({ id }) => id);
  const found = await rows(
    tx,
    storedRow,
    sql`select agent, record from agent_records where agent = any((select ${array(ids, 'int')})::int[])`,
  );
  return new Map(found.map(({ agent, record }) => [agent, record]));
}

/** Runs a `select` that locks rows of `agents`. No group changes until the transaction ends. */
export async function lockWhere(tx: Db, tail: SQL): Promise<LockedAgent[]> {
  await shareLock(tx, 'groups');
  const found = await rows(
    tx,
    lockedRow,
    sql`select id, env, workspace_id, agent_id, group_id, rules_digest, key_id, expect_grace_ms is not null as expected, ${COUNTER_COLUMNS}
        from ${tail}`,
  );
  const records = await readRecords(tx, found);
  return found.map((row) =>
    Object.assign(readRecord({ ...row, record: records.get(row.id) ?? null }), {
      id: row.id,
      env: row.env,
      workspace_id: row.workspace_id,
      agent_id: row.agent_id,
      groupId: row.group_id,
      rulesDigest: row.rules_digest,
      isExpected: row.expected,
      keyId: row.key_id,
    }),
  );
}

/** Null for a new agent. As a subquery it is one index look-up a name, where the planner might scan the fleet. */
const ID_OF_N = sql`(select id from agents a where (a.env, a.workspace_id, a.agent_id) = (n.env, n.workspace_id, n.agent_id))`;
const idsOf = (names: readonly AgentName[]): SQL => sql`array(select ${ID_OF_N} from ${unnest('n', names, NAME)})`;

/** Locks those of the agents that exist, in order of id so that replicas do not deadlock. */
export const lockAgents = (tx: Db, names: readonly AgentName[]): Promise<LockedAgent[]> =>
  lockWhere(tx, sql`agents where id = any(${idsOf(names)}) order by id for update`);

/** Locks none if one is new: a commit that held rows while it waited for its turn to add agents could deadlock. */
const lockAllOrNone = (tx: Db, names: readonly AgentName[]): Promise<LockedAgent[]> =>
  lockWhere(
    tx,
    sql`agents where id = any((select ids from (select ${idsOf(names)} as ids offset 0) found
          where array_position(ids, null) is null)::bigint[]) order by id for update`,
  );

/** Leaves out the new agents that would take their environment past `limit`, stopped and retired ones not counted. */
export async function lockOrCreateAgents(
  tx: Db,
  names: readonly AgentName[],
  limit: number,
  now: number,
): Promise<Map<string, LockedAgent>> {
  const wanted = new Map(names.map((name) => [keyOf(name), name]));
  const locked = new Map<string, LockedAgent>();
  const create = (db: Db, missing: readonly AgentName[]): Promise<LockedAgent[]> =>
    createAgents(db, missing, limit, now);
  for (const find of [lockAllOrNone, create, lockAgents]) {
    if (wanted.size === 0) break;
    for (const agent of await find(tx, [...wanted.values()])) {
      locked.set(keyOf(agent), agent);
      wanted.delete(keyOf(agent));
    }
  }
  return locked;
}

async function createAgents(tx: Db, names: readonly AgentName[], limit: number, now: number): Promise<LockedAgent[]> {
  // One commit at a time, or each would take the same room.
  await takeLock(tx, 'newAgents');
  // Ids only grow, so the last one tells cheaply that there is no need to count.
  const created = await rows(
    tx,
    namedRow,
    sql`with n as (select * from ${unnest('n', names, NAME)} where ${ID_OF_N} is null),
        rooms as materialized (
          select env, ${limit}::int - case when coalesce((select max(id) from agents), 0) <= ${limit - names.length} then 0
            else (select count(*) from agents a left join groups g on g.id = a.group_id
                  where a.env = e.env and lifecycle = 'active' and (last_signal_at + retire_ms <= ${now}) is not true) end as room
          from (select distinct env from n) e)
        insert into agents (env, workspace_id, agent_id, created_at)
        select env, workspace_id, agent_id, ${now}::bigint
        from (select *, row_number() over (partition by env) as place from n) placed join rooms using (env)
        where place <= room order by 1, 2, 3 on conflict do nothing returning id, env, workspace_id, agent_id`,
  );
  return created.map((agent) =>
    Object.assign(newRecord(), agent, { groupId: null, rulesDigest: 0, isExpected: false, keyId: null }),
  );
}
