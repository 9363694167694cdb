import type { Logger } from 'pino';
import type { Db } from '@/db/sql';
import type { Reply } from '@/lib/api/problem';
import type { Access } from '@/lib/auth/access';
import type { Intake } from '@/lib/ingest/intake';
import type { Settings } from '@/lib/settings';

/** What one server process holds open. */
export interface Runtime {
  settings: Settings;
  db: Db;
  log: Logger;
  now: () => number;
  access: Access;
  intake: Intake;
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
