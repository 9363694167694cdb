import type { WireEvent } from './wire.js';

export interface Entry {
  event: WireEvent;
  /** Of its JSON, in characters. */
  size: number;
  time: number;
  /** Its place among all the reporter's events. */
  number: number;
  worth: number;
}

export interface EventBuffer {
  entries: Entry[];
  /** Returns how many it dropped to make room. */
  add(event: WireEvent, size: number): number;
  /** The oldest, up to `limit`. They are safe from being dropped until `settle`. */
  take(limit: number): Entry[];
  /** Ends a try, and forgets the events that need no other. */
  settle(done: Entry[]): void;
}

const MAX_BUFFER_SIZE = 32e6;
/** At three bytes a character, still under the 1 MB that proxies commonly allow. */
const MAX_BATCH_SIZE = 3e5;
export const MAX_LEAD_MS = 1000;

/** Heartbeats outrank operations, since a hole in them reads as an outage. Above both is what cannot be inferred. */
function worthOf({ event, stopping, commit_state, outcome }: WireEvent): number {
  if (event === 'reconnect' || stopping || commit_state === 'unknown' || commit_state === 'committed') return 3;
  if (event === 'heartbeat') return 2;
  return outcome === 'success' ? 0 : 1;
}

export function createBuffer(maxEvents: number): EventBuffer {
  const entries: Entry[] = [];
  let total = 0;
  let taken = 0;
  let time = 0;
  let number = 0;

  const remove = (entry: Entry): void => {
    const index = entries.indexOf(entry);
    if (index < 0) return;
    entries.splice(index, 1);
    total -= entry.size;
  };

  return {
    entries,
    add(event, size) {
      const now = Date.now();
      // Rollcall orders equal times by rules of its own, so each event gets a millisecond to itself.
      time = Math.min(Math.max(now, time + 1), now + MAX_LEAD_MS);
      // A Worker's clock reads 0 until its first request. With no time, the event gets that of its arrival.
      event.time = now ? new Date(time).toISOString() : undefined;
      entries.push({ event, size, time, number: number++, worth: worthOf(event) });
      total += size;
      const before = entries.length;
      while (entries.length > maxEvents || total > MAX_BUFFER_SIZE) {
        remove(entries.slice(taken).reduce((least, entry) => (entry.worth < least.worth ? entry : least)));
      }
      return before - entries.length;
    },
    take(limit) {
      let size = 0;
      const batch = entries.slice(0, limit).filter((entry) => {
        size += entry.size;
        return size < MAX_BATCH_SIZE;
      });
      taken = batch.length;
      return batch;
    },
    settle(done) {
      taken = 0;
      done.forEach(remove);
    },
  };
}
