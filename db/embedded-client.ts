import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readDisk } from './disk';
import { EmbeddedThread } from './embedded-thread';
import { temporaryErrorOf } from './errors';
import { Queue, type RunOptions } from './queue';
import type { Workload } from './workloads';

type Query = (text: string, params?: unknown[], options?: { rowMode?: 'array' | 'object' }) => Promise<unknown>;

export const embeddedFolder = (dataDir: string): string => join(dataDir, 'postgres');

const ONE_CONNECTION = { atOnce: 1, mostWaiting: Number.POSITIVE_INFINITY, longestWaitMs: 30_000 };
const RANKS: Record<Workload, number> = { ingest: 0, paging: 0, live: 1, general: 1, jobs: 2, heavy: 2 };
const RESTART = { firstMs: 500, atMostMs: 30_000, forgetAfterMs: 60_000 };
/** Two segments of the write-ahead log. With less, the database would only stop again. */
const ROOM_TO_RESTART = 32 * 2 ** 20;

/** With the SQLSTATE of a failed connection, so that callers treat both databases alike. */
const busy = (): Error =>
  Object.assign(new Error(`The embedded database was busy for ${ONE_CONNECTION.longestWaitMs / 1000} s.`), {
    code: '08006',
  });

/** As much of PGlite as Drizzle uses. */
export interface EmbeddedConnection {
  folder: string;
  query: Query;
  transaction<Result>(work: (client: { query: Query }) => Promise<Result>): Promise<Result>;
}

/** Runs PGlite in a thread, so that a query does not block requests. */
export class EmbeddedClient {
  readonly #closing = new AbortController();
  /** One that has stopped stays here, and refuses each statement with the cause, until the next one answers. */
  #thread: EmbeddedThread;
  readonly #queue = new Queue(ONE_CONNECTION, busy);
  #supervising?: Promise<void>;

  constructor(readonly folder: string) {
    this.#thread = new EmbeddedThread(folder, { mayCreate: true });
  }

  /** From now on, ends a statement that hangs, and starts the database again whenever it stops. */
  supervise(): void {
    // It rejects when the client is closed.
    this.#supervising = this.#keepRunning(this.#closing.signal).catch(() => {});
  }

  /** Each workload's statements wait by its rank. */
  connectionFor(workload: Workload, signal?: AbortSignal): EmbeddedConnection {
    const runOptions = { rank: RANKS[workload], signal };
    return {
      folder: this.folder,
      query: (...query) => this.#enqueue((run) => run(...query), runOptions),
      transaction: (work) => this.#transaction(work, runOptions),
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    // A thread that has already stopped has nothing to flush.
    await this.#enqueue(() => this.#thread.ask('close'), { rank: Number.POSITIVE_INFINITY }).catch(() => {});
    await this.#thread.stop('it is closed');
    await this.#supervising;
  }

  #transaction<Result>(work: (client: { query: Query }) => Promise<Result>, runOptions: RunOptions): Promise<Result> {
    return this.#enqueue(async (run) => {
      let open = true;
      let last: Promise<unknown> = Promise.resolve();
      const query: Query = (...args) => {
        if (!open) return Promise.reject(new Error('The transaction has ended.'));
        const result = last.then(() => {
          runOptions.signal?.throwIfAborted();
          return run(...args);
        });
        last = result.catch(() => {});
        return result;
      };
      const end = (text: string): Promise<unknown> => {
        open = false;
        return last.then(() => run(text));
      };
      await run('begin');
      try {
        const result = await work({ query });
        // After a swallowed error a bare `commit` would roll back and report success; `select` fails instead.
        await end('select; commit');
        return result;
      } catch (error) {
        await end('rollback').catch(() => {});
        throw error;
      }
    }, runOptions);
  }

  async #keepRunning(signal: AbortSignal): Promise<void> {
    let latest = this.#thread;
    signal.addEventListener('abort', () => latest !== this.#thread && latest.stop('it is closed'));
    for (let failures = 0; ; failures++) {
      const began = performance.now();
      latest.endHangs();
      // Only after its exit, or two threads would write the same files.
      const cause = await latest.exited;
      if (performance.now() - began > RESTART.forgetAfterMs) failures = 0;
      await sleep(Math.min(RESTART.firstMs * 2 ** failures, RESTART.atMostMs), null, { signal });
      while (temporaryErrorOf(cause) === 'disk_full' && !(await this.#hasRoom())) await sleep(1000, null, { signal });
      signal.throwIfAborted();
      latest = new EmbeddedThread(this.folder, { mayCreate: false });
      // If it fails to start, the next round finds out why.
      await latest.ask({ text: 'select', params: [] }).catch(() => {});
      if (!signal.aborted) this.#thread = latest;
    }
  }

  /** Where that cannot be told, trying will. */
  async #hasRoom(): Promise<boolean> {
    const disk = await readDisk(this.folder).catch(() => null);
    return !disk || disk.free >= ROOM_TO_RESTART;
  }

  /** There is one connection, so statements and whole transactions wait in a queue. */
  #enqueue<Result>(work: (run: Query) => Promise<Result>, runOptions: RunOptions): Promise<Result> {
    return this.#queue.run(() => {
      // Held to one thread: on the next, the rest of a transaction would be committed without its beginning.
      const thread = this.#thread;
      return work((text, params = [], options) => thread.ask({ text, params, rowMode: options?.rowMode }));
    }, runOptions);
  }
}
