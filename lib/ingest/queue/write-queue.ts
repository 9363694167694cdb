import { setImmediate as letOthersRun, setTimeout as sleep } from 'node:timers/promises';
import { requireRoom } from '@/db/disk';
import { concurrentCommits } from '@/db/drivers';
import { type Problem, shuttingDown } from '@/lib/core/api/problem';
import { chunks } from '@/lib/core/collections';
import type { Context } from '@/lib/core/context';
import type { Entry, StoreResults } from '@/lib/ingest/prepare/entry';
import type { FailedInvocation } from '@/lib/ingest/prepare/failed-invocation';
import { createStatsBuffer, type StatsBuffer } from '@/lib/ingest/senders/stats-buffer';
import { createCommitter } from './committer';
import { createLimiter, type Limiter } from './limiter';
import { createMeter, type Meter } from './meter';

/** A commit holds at most about this many events, so that a large request never keeps a heartbeat waiting long. */
const COMMIT_SIZE = 1000;
const GATHER = { pauseMs: 3, atMostMs: 20, enough: 24 };
const BLOCKED_MS = 3000;

export interface WriteQueue {
  /** Resolves after the commit. Rejects with a 503. */
  store: (entries: Entry[], keyId: string, failed?: FailedInvocation[]) => Promise<StoreResults>;
  limiter: Limiter;
  /** Commits are failing or none is ending, so a silence may be Rollcall's own doing. */
  isBlocked: () => boolean;
  /** After a failed commit, rejects for as long as the disk is full. A full PostgreSQL still takes some writes. */
  checkRoom: () => Promise<void>;
  /** What the last such check found. */
  isFull: () => boolean;
  stats: StatsBuffer;
  meter: Meter;
  /** Finishes the writes under way, and refuses new ones. */
  close: () => Promise<void>;
}

export interface Batch {
  entries: Entry[];
  failed: FailedInvocation[];
  /** Its request's, for the committer to fill. */
  results: StoreResults;
  resolve: () => void;
  reject: (problem: Problem) => void;
}

const byTime = (a: Entry, b: Entry): number => a.time - b.time;

/** The queue in front of the database. Each commit takes whatever has gathered since the last. */
export function createWriteQueue(context: Context): WriteQueue {
  const commit = createCommitter(context);
  const stats = createStatsBuffer(context.db);
  const lanes = new Map<string, Batch[]>();
  const limiter = createLimiter();
  const meter = createMeter(limiter.heldBytes);
  let storing = 0;
  const writers = concurrentCommits(context.db);
  let idleWriters = writers;
  let movedAt = 0;
  let failedAt = Number.NEGATIVE_INFINITY;
  let room: 'enough' | 'in doubt' | 'none' = 'enough';
  let gathering = false;
  let onEnough = (): void => {};
  /** False for a sender that is alone, which would only be kept waiting. */
  let isCrowded = false;
  let closed = false;

  /** Keys take turns, so that one that floods does not starve another. */
  function take(): Batch[] {
    const taken: Batch[] = [];
    let size = 0;
    // A lane that is set again goes to the end of the map, where this loop meets it once more.
    for (const [keyId, lane] of lanes) {
      if (size >= COMMIT_SIZE) break;
      const batch = lane.shift();
      lanes.delete(keyId);
      if (!batch) continue;
      taken.push(batch);
      size += batch.entries.length + batch.failed.length;
      meter.queued -= batch.entries.length;
      if (lane.length > 0) lanes.set(keyId, lane);
    }
    return taken;
  }

  /** A commit costs as much as a dozen heartbeats do, so while requests keep coming it waits for them a little. */
  async function gather(): Promise<void> {
    gathering = true;
    const enough = new Promise<void>((resolve) => (onEnough = resolve));
    await Promise.race([enough, letOthersRun()]);
    const until = performance.now() + GATHER.atMostMs;
    for (
      let seen = 0;
      isCrowded && seen < meter.queued && meter.queued < GATHER.enough && performance.now() < until;
    ) {
      seen = meter.queued;
      await Promise.race([enough, sleep(GATHER.pauseMs)]);
    }
    gathering = false;
  }

  async function drain(): Promise<void> {
    if (idleWriters === writers) movedAt = performance.now();
    else isCrowded = true;
    idleWriters -= 1;
    while (lanes.size > 0 && !gathering) {
      if (meter.queued < GATHER.enough) await gather();
      const batches = take();
      if (batches.length === 0) break;
      isCrowded = batches.length > 1 || idleWriters < writers - 1;
      if (lanes.size > 0 && idleWriters > 0) void drain();
      const began = performance.now();
      const problem = await commit(batches);
      movedAt = performance.now();
      failedAt = problem ? movedAt : Number.NEGATIVE_INFINITY;
      meter.commits += 1;
      meter.commitSeconds += (movedAt - began) / 1000;
      if (!problem) continue;
      if (room === 'enough') room = 'in doubt';
      // Those behind it would each wait out the same timeout.
      for (const lane of lanes.values()) for (const { reject } of lane) reject(problem);
      lanes.clear();
      meter.queued = 0;
    }
    idleWriters += 1;
  }

  function enqueue(entries: Entry[], failed: FailedInvocation[], results: StoreResults, keyId: string): Promise<void> {
    if (closed) return Promise.reject(shuttingDown());
    return new Promise((resolve, reject) => {
      const lane = lanes.get(keyId) ?? [];
      lanes.set(keyId, lane);
      lane.push({ entries, failed, results, resolve, reject });
      meter.queued += entries.length;
      if (meter.queued >= GATHER.enough) onEnough();
      if (idleWriters > 0 && !gathering) void drain();
    });
  }

  return {
    stats,
    meter,
    limiter,
    isBlocked: () =>
      performance.now() - failedAt < BLOCKED_MS || (idleWriters < writers && performance.now() - movedAt > BLOCKED_MS),
    isFull: () => room === 'none',
    async checkRoom() {
      if (room === 'enough') return;
      try {
        await requireRoom(context.db);
        room = 'enough';
      } catch (error) {
        room = 'none';
        throw error;
      }
    },
    async store(entries, keyId, failed = []) {
      const results: StoreResults = new Map();
      // One batch at a time, so that other requests with the same key get in between; oldest first, to spare replays.
      const parts = entries.length === 1 ? [entries] : chunks(entries.toSorted(byTime), COMMIT_SIZE);
      storing += 1;
      try {
        for (const part of parts) await enqueue(part, [], results, keyId);
        for (const part of chunks(failed, COMMIT_SIZE)) await enqueue([], part, results, keyId);
      } finally {
        storing -= 1;
      }
      return results;
    },
    async close() {
      while (storing > 0) await sleep(10);
      closed = true;
      await stats.flush().catch((err) => context.log.warn({ err }, 'The latest sender statistics could not be saved'));
    },
  };
}
