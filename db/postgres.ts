import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { z } from 'zod';
import { driverMessage } from './errors';
import { migrate } from './migrate';
import type { Database } from './open';
import { createPool, type Pool, type Session } from './postgres-pool';
import { row } from './sql';
import { type Workload, withWorkloads } from './workloads';

const OLDEST_VERSION = 15;

const TUNED: Session = {
  // A replica cut off in mid-transaction would otherwise keep its row locks until TCP gives up, which takes hours.
  idle_in_transaction_session_timeout: 30_000,
  // A query over many partitions looks costly enough to compile, which takes longer than running it.
  jit: 'off',
};

const NO_TIME_LIMIT = { max: 1, query_timeout: 0 };

/** The most that one process opens, 20 in all. Ingest has three commits under way, beside its other work. */
const CONNECTIONS: Record<Workload, number> = { ingest: 5, paging: 4, live: 3, heavy: 3, jobs: 2, general: 3 };

function connect(url: string, limits: { max: number; query_timeout: number }, session: Session): Database {
  const pool = createPool(url, { ...limits, connection: session });
  return { db: pool.db(), close: pool.close };
}

function connectWorkloads(url: string, session: Session): Database {
  const pools = Object.fromEntries(
    Object.entries(CONNECTIONS).map(([workload, max]) => [
      workload,
      // With the 2 s allowed for cancelling, a hung database becomes an error in 10 s.
      createPool(url, { max, query_timeout: 8, connection: session }),
    ]),
  ) as Record<Workload, Pool>;
  return {
    db: withWorkloads((workload, signal) => pools[workload].db(signal)),
    close: async () => void (await Promise.all(Object.values(pools).map((pool) => pool.close()))),
  };
}

const versionRow = z.object({ version: z.number() });

async function checkVersion({ db }: Database): Promise<void> {
  const { version } = await row(
    db,
    versionRow,
    sql`select current_setting('server_version_num')::int / 10000 as version`,
  );
  if (version < OLDEST_VERSION) {
    throw new Error(`it is PostgreSQL ${version}, and Rollcall needs ${OLDEST_VERSION} or later`);
  }
}

async function withDatabase(database: Database, use: (database: Database) => Promise<void>): Promise<void> {
  try {
    await use(database);
  } finally {
    await database.close();
  }
}

/** Checks the server, and returns the session settings that it takes: a pooler refuses those it does not know. */
async function greet(url: string, session: Session = TUNED): Promise<Session> {
  try {
    await withDatabase(connect(url, { max: 1, query_timeout: 8 }, session), checkVersion);
    return session;
  } catch (error) {
    const refused = error instanceof Error && error.cause instanceof postgres.PostgresError;
    if (refused && session === TUNED) return greet(url, {});
    throw error;
  }
}

/** Every way in checks the server's version first. */
async function open(url: string, use: (session: Session) => Promise<Database>): Promise<Database> {
  try {
    return await use(await greet(url));
  } catch (error) {
    throw new Error(`Cannot use the database in DATABASE_URL: ${driverMessage(error)}.`);
  }
}

export const openPostgres = (url: string): Promise<Database> =>
  open(url, async (session) => {
    // A migration, or the wait for another replica's, may rightly take longer than any query.
    await withDatabase(connect(url, NO_TIME_LIMIT, session), ({ db }) => migrate(db));
    return connectWorkloads(url, session);
  });

export const openUnmigratedPostgres = (url: string): Promise<Database> =>
  open(url, async () => connect(url, NO_TIME_LIMIT, { application_name: 'rollcall backup' }));
