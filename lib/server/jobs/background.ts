import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { dbFor } from '@/db/workloads';
import { MINUTE, SECOND } from '@/lib/core/time';
import type { Runtime } from '@/lib/web/runtime';
import type { Job } from './jobs';

const STALLED_AFTER_MS = 30 * SECOND;
const RETRY_AFTER_MS = 10 * SECOND;

export interface Background {
  /** The jobs whose next success is over 30 s late, whether they fail or hang. */
  stalled(): string[];
  /** Waits for the runs under way. */
  stop(): Promise<void>;
}

/** Runs each job at once and then on its own timer, never beside itself. */
export function startBackground(jobs: readonly Job[], runtime: Runtime): Background {
  const { log, now } = runtime;
  const stopping = new AbortController();
  setMaxListeners(jobs.length, stopping.signal);
  const succeededAt = new Map(jobs.map((job) => [job, now()]));

  async function repeat(job: Job): Promise<void> {
    const own = { ...runtime, db: dbFor(runtime.db, job.workload ?? 'jobs') };
    let failures = 0;
    let reported = false;
    let loggedAt = Number.NEGATIVE_INFINITY;
    while (!stopping.signal.aborted) {
      const began = performance.now();
      let hasMore = false;
      try {
        hasMore = (await job.run(own)) === true;
        succeededAt.set(job, now());
        if (reported) log.info({ job: job.name, failures }, 'A background job works again');
        failures = 0;
        reported = false;
      } catch (error) {
        failures++;
        if (now() - loggedAt >= MINUTE) {
          loggedAt = now();
          reported = true;
          log.error({ err: error, job: job.name, failures }, 'A background job failed');
        }
      }
      const period = failures > 0 ? Math.min(job.everyMs, RETRY_AFTER_MS) : job.everyMs;
      const took = performance.now() - began;
      const wait = hasMore ? took : Math.max(0, period - took);
      await sleep(wait, undefined, { signal: stopping.signal }).catch(() => {});
    }
    await job.finish?.(own).catch((err) => log.error({ err, job: job.name }, 'A background job did not finish'));
  }

  const loops = jobs.map(repeat);
  return {
    stalled: () =>
      [...succeededAt].filter(([job, time]) => now() - time > job.everyMs + STALLED_AFTER_MS).map(([job]) => job.name),
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}
