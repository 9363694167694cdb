import { databaseAway, Problem } from '@/lib/api/problem';
import { chunks } from '@/lib/collections';
import type { Runtime } from '@/lib/runtime';
import { createLedger, type Ledger } from '@/lib/senders/ledger';
import { createCommitter } from './committer';
import type { Entry } from './entry';
import { createMeter, type Meter } from './meter';

/** A commit holds at most about this many events, so that a large request never keeps a heartbeat waiting long. */
const COMMIT_SIZE = 1000;
const MAX_QUEUED_FOR_KEY = 60_000;
const MAX_QUEUED = 120_000;
const MAX_HELD_BYTES = 96 * 1024 * 1024;

export interface Intake {
  /** Resolves after the commit with the entries that were new. Rejects with a 429 or a 503. */
  store: (entries: Entry[], keyId: string) => Promise<Set<Entry>>;
  /** An account of the memory that one request's body takes. `hold` throws a 429 when there is none left. */
  reserve: () => { hold: (bytes: number) => void; release: () => void };
  ledger: Ledger;
  meter: Meter;
  /** Finishes the writes under way, and refuses new ones. */
  close: () => Promise<void>;
}

export interface Parcel {
  entries: Entry[];
  resolve: (stored: Entry[]) => void;
  reject: (problem: Problem) => void;
}

const busy = (): Problem =>
  new Problem(429, 'Rollcall has more events waiting than it can hold. Try again shortly.', 1);

/** The queue in front of the database. Each commit takes whatever has gathered since the last. */
export function createIntake(runtime: Pick<Runtime, 'db' | 'log' | 'now' | 'settings'>): Intake {
  const commit = createCommitter(runtime);
  const ledger = createLedger(runtime.db);
  const lanes = new Map<string, { parcels: Parcel[]; queued: number }>();
  const meter = createMeter();
  // With two, this process works on one commit while PostgreSQL works on the other.
  let idleWriters = runtime.settings.databaseUrl ? 2 : 1;
  let waking = false;
  let closed = false;

  /** Keys take turns, so that one that floods does not starve another. */
  function take(): Parcel[] {
    const taken: Parcel[] = [];
    let size = 0;
    // A lane that is set again goes to the end of the map, where this loop meets it once more.
    for (const [keyId, lane] of lanes) {
      if (size >= COMMIT_SIZE) break;
      const parcel = lane.parcels.shift();
      lanes.delete(keyId);
      if (!parcel) continue;
      taken.push(parcel);
      size += parcel.entries.length;
      lane.queued -= parcel.entries.length;
      meter.queued -= parcel.entries.length;
      if (lane.parcels.length > 0) lanes.set(keyId, lane);
    }
    return taken;
  }

  async function drain(): Promise<void> {
    idleWriters -= 1;
    waking = true;
    // Lets the requests that have already arrived join the first commit.
    await new Promise(setImmediate);
    waking = false;
    while (lanes.size > 0) {
      const began = performance.now();
      const isThere = await commit(take());
      meter.commits += 1;
      meter.commitSeconds += (performance.now() - began) / 1000;
      if (isThere) continue;
      // Those behind it would each wait out the same timeout.
      for (const { parcels } of lanes.values()) for (const { reject } of parcels) reject(databaseAway());
      lanes.clear();
      meter.queued = 0;
    }
    idleWriters += 1;
  }

  function enqueue(entries: Entry[], keyId: string): Promise<Entry[]> {
    if (closed) return Promise.reject(new Problem(503, 'Rollcall is shutting down. Try again shortly.', 2));
    return new Promise((resolve, reject) => {
      const lane = lanes.get(keyId) ?? { parcels: [], queued: 0 };
      lanes.set(keyId, lane);
      lane.parcels.push({ entries, resolve, reject });
      lane.queued += entries.length;
      meter.queued += entries.length;
      if (idleWriters > 0 && !waking) void drain();
    });
  }

  const storing = new Set<Promise<unknown>>();

  /** One parcel at a time, so that other requests with the same key get in between; oldest first, to spare replays. */
  async function storeInParts(entries: Entry[], keyId: string): Promise<Set<Entry>> {
    const stored = new Set<Entry>();
    for (const part of chunks(
      entries.toSorted((a, b) => a.time - b.time),
      COMMIT_SIZE,
    ))
      for (const entry of await enqueue(part, keyId)) stored.add(entry);
    return stored;
  }

  return {
    ledger,
    meter,
    async store(entries, keyId) {
      if (entries.length === 0) return new Set();
      const queued = lanes.get(keyId)?.queued ?? 0;
      if (queued >= MAX_QUEUED_FOR_KEY || meter.queued >= MAX_QUEUED) throw busy();
      const stored = storeInParts(entries, keyId);
      storing.add(stored);
      return stored.finally(() => storing.delete(stored));
    },
    reserve() {
      let own = 0;
      return {
        hold(bytes) {
          own += bytes;
          meter.heldBytes += bytes;
          if (meter.heldBytes > MAX_HELD_BYTES) throw busy();
        },
        release() {
          meter.heldBytes -= own;
        },
      };
    },
    async close() {
      while (storing.size > 0) await Promise.allSettled(storing);
      closed = true;
      // Lets the requests that were just stored make their notes.
      await new Promise(setImmediate);
      await ledger.flush().catch((err) => runtime.log.warn({ err }, 'The last counts of senders could not be saved'));
    },
  };
}
