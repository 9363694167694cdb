import type { Access } from '@/lib/access/auth/access';
import type { Reply } from '@/lib/core/api/problem';
import type { Context } from '@/lib/core/context';
import type { WriteQueue } from '@/lib/ingest/queue/write-queue';
import type { Reads } from './reads';

/** What one server process holds open. */
export interface Runtime extends Context {
  access: Access;
  writeQueue: WriteQueue;
  reads: Reads;
  /** The names of the background jobs that have not succeeded lately. */
  stalledJobs: () => string[];
  /** Answers Prometheus. Here, so that its library stays out of the bundle of Next.js. */
  scrape: (request: Request) => Promise<Reply>;
}

// Next.js bundles its own copy of this module, so the server hands the runtime over through the global object.
const shared = globalThis as { rollcallRuntime?: Runtime };

export function shareRuntime(runtime: Runtime): void {
  shared.rollcallRuntime = runtime;
}

export function getRuntime(): Runtime {
  if (!shared.rollcallRuntime) throw new Error('Start Rollcall with `npm start` or `npm run dev`, not with `next`.');
  return shared.rollcallRuntime;
}
