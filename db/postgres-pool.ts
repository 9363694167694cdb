import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import { poolerSocket } from './pooler-socket';
import type { Db } from './sql';

export type Session = Partial<postgres.ConnectionParameters>;
export interface PoolOptions extends postgres.Options<Record<string, postgres.PostgresType>> {
  /** Whether it is known that no pooler is in between. */
  isDirect?: boolean;
  /** Called, at most once a second, when a write finds its connection read-only. */
  onReadOnly?: () => void;
}

export interface Address {
  host: string;
  port: number;
}

/** Connections to PostgreSQL, which are opened as they are needed. */
export interface Pool {
  db(signal?: AbortSignal): Db;
  /** Cuts the connections that it has, which may be hung, and opens the next ones there. */
  moveTo(address: Address): void;
  /** Ends its connections once they are idle. One that was opened read-only, as in a failover, stays so for life. */
  renew(): void;
  close(withinS?: number): Promise<void>;
}

const UNKNOWN = 705;
const READ_ONLY = '25006';
/** Its warning has no SQLSTATE of its own, and its words depend on the server's language. */
const WAIT_FOR_STANDBY = 'SyncRepWaitForLSN';

const asNumber = (oid: number): postgres.PostgresType<number> => ({
  to: oid,
  from: [oid],
  parse: Number,
  serialize: String,
});

const DEFAULTS: PoolOptions = {
  // PgBouncer keeps named statements only from 1.21 on and if set to, and a client cannot ask it which holds.
  prepare: false,
  // A statement sent behind a slow one would wait for it, even when another connection comes free.
  max_pipeline: 1,
  connect_timeout: 8,
  queue_timeout: 8,
  cancel_timeout: 2,
  idle_timeout: 60,
  // The default grows to 20 s, which would go on refusing events long after the database is back.
  backoff: (retries) => Math.min(0.05 * 2 ** retries, 1),
  types: {
    int8: asNumber(20),
    numeric: asNumber(1700),
    unknown: { to: UNKNOWN, from: [], parse: String, serialize: String },
  },
};

const unconfirmed = (): Error =>
  Object.assign(new Error('The synchronous standby did not confirm a commit.'), { code: 'UNCONFIRMED' });

/** `address` picks one of the hosts of `url`. */
export function createPool(url: string, { isDirect, onReadOnly, ...options }: PoolOptions, address?: Address): Pool {
  let cancelledWaits = 0;
  function connect(to?: Address): postgres.Sql {
    const opened = postgres(url, {
      ...DEFAULTS,
      ...options,
      socket: isDirect ? undefined : poolerSocket,
      ...(to && { host: [to.host], port: [to.port] }),
      connection: { application_name: 'rollcall', ...options.connection },
      onnotice: ({ routine }) => {
        if (routine === WAIT_FOR_STANDBY) cancelledWaits++;
      },
    });
    // Drizzle sets its own parsers on a client.
    drizzle({ client: opened });
    return opened;
  }
  let client = connect(address);

  let reportedAt = Number.NEGATIVE_INFINITY;
  function reportReadOnly(error: unknown): never {
    if ((error as { code?: unknown }).code === READ_ONLY && performance.now() - reportedAt >= 1000) {
      reportedAt = performance.now();
      onReadOnly?.();
    }
    throw error;
  }

  /**
   * A commit that times out while it waits for the standby reports success, with only a warning, though a failover
   * would lose it. The warning names no statement, so all that were under way count as failed.
   */
  function confirmed<Result>(work: Promise<Result>): Promise<Result> {
    const before = cancelledWaits;
    return work.then((result) => (cancelledWaits === before ? result : Promise.reject(unconfirmed())), reportReadOnly);
  }

  /** As much of the client as Drizzle uses. */
  function forDrizzle(tx: postgres.TransactionSql | undefined, signal?: AbortSignal): postgres.Sql {
    // The driver asks the server for the types of untyped parameters before it sends them, which doubles the round
    // trips. As `unknown`, they go at once, and the server still infers their types.
    const typed = (value: unknown): unknown => (typeof value === 'object' ? value : client.typed(value, UNKNOWN));
    type Work = (inner: postgres.Sql) => unknown;
    return {
      options: client.options,
      unsafe(text: string, values: unknown[] = []): unknown {
        signal?.throwIfAborted();
        // The pool's own `prepare` has the last word.
        const query = (tx ?? client).unsafe(text, values.map(typed) as never[], { prepare: true });
        // Some versions of PgBouncer crash under many cancel requests, so there the statement under way may finish.
        if (isDirect) query.signal(signal);
        const result = confirmed(query);
        const asArrays = (): unknown => {
          query.values();
          return result;
        };
        return Object.assign(result, { values: asArrays });
      },
      begin: (work: Work) => confirmed(client.begin((inner) => work(forDrizzle(inner, signal)))),
      savepoint: (work: Work) => tx?.savepoint((inner) => work(forDrizzle(inner, signal))),
    } as unknown as postgres.Sql;
  }

  return {
    db: (signal) => drizzle({ client: forDrizzle(undefined, signal) }),
    moveTo(to) {
      void client.end({ timeout: 0 });
      client = connect(to);
    },
    renew: () => void client.close().catch(() => {}),
    close: (withinS = 5) => client.end({ timeout: withinS }),
  };
}
