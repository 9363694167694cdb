import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import type { Db } from './sql';

export type Session = Partial<postgres.ConnectionParameters>;
export type PoolOptions = postgres.Options<Record<string, postgres.PostgresType>>;

/** Connections to PostgreSQL, which are opened as they are needed. */
export interface Pool {
  db(signal?: AbortSignal): Db;
  close(): Promise<void>;
}

const UNKNOWN = 705;
const READ_ONLY = '25006';

const asNumber = (oid: number): postgres.PostgresType<number> => ({
  to: oid,
  from: [oid],
  parse: Number,
  serialize: String,
});

const DEFAULTS: PoolOptions = {
  // PgBouncer's transaction mode cannot keep named statements.
  prepare: false,
  // A statement sent behind a slow one would wait for it, even when another connection comes free.
  max_pipeline: 1,
  connect_timeout: 8,
  queue_timeout: 8,
  cancel_timeout: 2,
  idle_timeout: 60,
  // The default grows to 20 s, which would go on refusing events long after the database is back.
  backoff: (retries) => Math.min(0.05 * 2 ** retries, 1),
  onnotice: () => {},
  types: {
    int8: asNumber(20),
    numeric: asNumber(1700),
    unknown: { to: UNKNOWN, from: [], parse: String, serialize: String },
  },
};

export function createPool(url: string, options: PoolOptions): Pool {
  const connection = { application_name: 'rollcall', ...options.connection };
  const client = postgres(url, { ...DEFAULTS, ...options, connection });

  let renewedAt = Number.NEGATIVE_INFINITY;
  // A connection that was opened read-only, as in a failover, stays so for life.
  const renewIfReadOnly = (error: unknown): void => {
    if ((error as { code?: unknown }).code !== READ_ONLY || performance.now() - renewedAt < 1000) return;
    renewedAt = performance.now();
    void client.close().catch(() => {});
  };

  /** As much of the client as Drizzle uses. */
  function forDrizzle(tx: postgres.TransactionSql | undefined, signal?: AbortSignal): postgres.Sql {
    // The driver asks the server for the types of untyped parameters before it sends them, which doubles the round
    // trips. As `unknown`, they go at once, and the server still infers their types.
    const typed = (value: unknown): unknown => (typeof value === 'object' ? value : client.typed(value, UNKNOWN));
    type Work = (inner: postgres.Sql) => unknown;
    return {
      options: client.options,
      unsafe(text: string, values: unknown[] = []): unknown {
        const query = (tx ?? client).unsafe(text, values.map(typed) as never[]);
        if (signal) query.signal(signal);
        query.catch(renewIfReadOnly);
        return query;
      },
      begin: (work: Work) => client.begin((inner) => work(forDrizzle(inner, signal))),
      savepoint: (work: Work) => tx?.savepoint((inner) => work(forDrizzle(inner, signal))),
    } as unknown as postgres.Sql;
  }

  return {
    db: (signal) => drizzle({ client: forDrizzle(undefined, signal) }),
    close: () => client.end({ timeout: 5 }),
  };
}
