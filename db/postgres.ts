import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { z } from 'zod';
import { driverMessage } from './errors';
import { migrate } from './migrate';
import type { Database, ReadReplica } from './open';
import { type Address, createPool, type Pool, type PoolOptions, type Session } from './postgres-pool';
import { nameOf, type Primary, watchPrimary } from './postgres-primary';
import { only } from './sql';
import { type Workload, withWorkloads } from './workloads';

const OLDEST_VERSION = 15;

const TUNED: Session = {
  // A replica cut off in mid-transaction would otherwise keep its row locks until TCP gives up, which takes hours.
  idle_in_transaction_session_timeout: 30_000,
  // A query over many partitions looks costly enough to compile, which takes longer than running it.
  jit: 'off',
  // Only a warning tells that a commit has not reached the standby.
  client_min_messages: 'warning',
};

/** The most that one process opens, 20 in all. Ingest has three commits under way, beside its other work. */
const CONNECTIONS: Record<Workload, number> = { ingest: 5, paging: 4, live: 3, heavy: 3, jobs: 2, general: 3 };

/** With the 2 s allowed for cancelling, a hung database becomes an error in 10 s. */
const TIME_LIMIT = { query_timeout: 8 };
const NO_TIME_LIMIT = { max: 1, query_timeout: 0 };

/** What a server turned out to take. */
interface Greeting {
  session: Session;
  /** Whether a connection keeps one backend for life. Through a pooler it does not, and loses prepared statements. */
  isDirect: boolean;
}

const greetingRow = z.object({ version: z.number(), pid: z.number() });

/** Checks the server's version. A pooler refuses session settings that it does not know, so those are tried here. */
async function greet(url: string, options: PoolOptions, address?: Address, session = TUNED): Promise<Greeting> {
  const pool = createPool(url, { ...options, ...TIME_LIMIT, max: 1, connection: session }, address);
  try {
    const result = (await pool
      .db()
      .execute(
        sql`select current_setting('server_version_num')::int / 10000 as version, pg_backend_pid() as pid`,
      )) as postgres.RowList<postgres.Row[]>;
    const { version, pid } = greetingRow.parse(only(result));
    if (version < OLDEST_VERSION) {
      throw new Error(`it is PostgreSQL ${version}, and Rollcall needs ${OLDEST_VERSION} or later`);
    }
    // A pooler makes up the process id that it gives a new connection.
    return { session, isDirect: session === TUNED && result.state.pid === pid };
  } catch (error) {
    const refused = error instanceof Error && error.cause instanceof postgres.PostgresError;
    if (refused && session === TUNED) return greet(url, options, address, {});
    throw error;
  } finally {
    await pool.close();
  }
}

interface Server extends Greeting {
  primary: Primary | null;
  connect(options: PoolOptions): Pool;
}

/** Every way in finds the primary and checks its version first. */
async function open(url: string, use: (server: Server) => Promise<Database>): Promise<Database> {
  let primary: Primary | null = null;
  try {
    primary = await watchPrimary(url);
    const target: PoolOptions = primary ? { target_session_attrs: 'primary' } : {};
    const greeting = await greet(url, target, primary?.address());
    const connect = (options: PoolOptions): Pool => createPool(url, { ...target, ...options }, primary?.address());
    const database = await use({ ...greeting, primary, connect });
    return { ...database, close: () => database.close().finally(primary?.close) };
  } catch (error) {
    await primary?.close();
    throw new Error(`Cannot use the database in DATABASE_URL: ${driverMessage(error)}.`);
  }
}

function optionsOf(workload: Workload, { session, isDirect }: Greeting): PoolOptions {
  const options = { ...TIME_LIMIT, max: CONNECTIONS[workload], connection: session, isDirect };
  if (workload !== 'ingest') return options;
  // Many keys are looked up each second, and each look-up is short.
  const pipelined = { ...options, max_pipeline: 100 };
  if (!isDirect) return pipelined;
  // A generic plan made while a table was empty would go on reading all of it. A function may still ask for one.
  return { ...pipelined, prepare: true, connection: { ...session, plan_cache_mode: 'force_custom_plan' } };
}

export const openPostgres = (url: string): Promise<Database> =>
  open(url, async (server) => {
    // A migration, or the wait for another replica's, may rightly take longer than any query.
    const migrating = server.connect({ ...NO_TIME_LIMIT, connection: server.session });
    await migrate(migrating.db()).finally(migrating.close);

    const workloads = Object.keys(CONNECTIONS) as Workload[];
    // All of them, since a pool that seldom writes would otherwise find out at someone's first change.
    function onReadOnly(): void {
      for (const pool of Object.values(pools)) pool.renew();
    }
    const pools = Object.fromEntries(
      workloads.map((name) => [name, server.connect({ ...optionsOf(name, server), onReadOnly })]),
    );
    for (const pool of Object.values(pools)) server.primary?.onChange(pool.moveTo);
    return {
      db: withWorkloads((workload, signal) => (pools[workload] as Pool).db(signal)),
      onFailover: (listener) => server.primary?.onChange((address) => listener(nameOf(address))),
      close: async () => void (await Promise.all(Object.values(pools).map((pool) => pool.close()))),
    };
  });

export const openUnmigratedPostgres = (url: string): Promise<Database> =>
  open(url, async ({ connect }) => {
    const pool = connect({ ...NO_TIME_LIMIT, connection: { application_name: 'rollcall backup' } });
    return { db: pool.db(), close: pool.close };
  });

/** Connects at the first read, so that Rollcall starts without it. */
export function openPostgresReplica(url: string): ReadReplica {
  const target: PoolOptions = { target_session_attrs: 'prefer-standby' };
  let opening: Promise<Pool> | undefined;
  let pool: Pool | undefined;
  async function connect(): Promise<Pool> {
    try {
      pool = createPool(url, { ...target, ...optionsOf('heavy', await greet(url, target)) });
      return pool;
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }
  return {
    async db(signal) {
      opening ??= connect();
      return (await opening).db(signal);
    },
    close: async () => pool?.close(),
  };
}
