import { Registry } from 'prom-client';
import { hashToken } from '@/lib/access/auth/tokens';
import { failureReply, problemOf } from '@/lib/core/api/fault';
import { databaseAway, isProblem, type Reply } from '@/lib/core/api/problem';
import { MINUTE, SECOND } from '@/lib/core/time';
import { checkDisk } from '@/lib/server/health/check-disk';
import { JOBS } from '@/lib/server/jobs/jobs';
import type { Runtime } from '@/lib/web/runtime';
import { putDatabase, putDisk, putFleet, putIngest, putJobs, watchProcess } from './figures';
import { putGroups } from './group-figures';
import { type FleetFigures, readFleet } from './read-fleet';
import { createWindowReader } from './window-reader';
import { within } from './within';

/** Together within the 10 s after which Prometheus gives up, and would not learn why. */
const FLEET_WITHIN_MS = 5 * SECOND;
const WINDOWS_WITHIN_MS = 4 * SECOND;
const REMEMBER_FOR_MS = 5 * MINUTE;
const JOB_NAMES = JOBS.map(({ name }) => name);

const inTime = <Result>(work: Promise<Result>): Promise<Result> =>
  within(FLEET_WITHIN_MS, work, () => {
    throw databaseAway();
  });

/**
 * Answers `GET /metrics`. A key cannot be checked while the database is away, which is when its holder most wants to
 * hear. So one that has kept scraping since it was last checked still gets the figures of the process, and no others.
 */
export function createScraper({
  access,
  db,
  writeQueue,
  log,
  now,
  stalledJobs,
}: Omit<Runtime, 'scrape'>): Runtime['scrape'] {
  const servedAt = new Map<string, number>();
  const readWindows = createWindowReader({ db, log, now });
  // From the first scrape on, so that it costs nothing where nobody looks.
  let ofProcess: Registry | undefined;

  async function look(request: Request, key: string): Promise<FleetFigures> {
    const caller = await access.identify(request);
    access.permit(caller, 'read', caller.env ?? 'production');
    if (caller.kind === 'key') servedAt.set(key, now());
    return readFleet(db, caller.env ?? undefined, now());
  }

  return async (request): Promise<Reply> => {
    for (const [key, time] of servedAt) if (now() - time > REMEMBER_FOR_MS) servedAt.delete(key);
    const key = hashToken(request.headers.get('authorization') ?? '');
    const registry = new Registry();
    try {
      const fleet = await inTime(look(request, key));
      const windows = await within(WINDOWS_WITHIN_MS, readWindows(fleet.groupsByEnv), () => []);
      putDatabase(registry, true);
      putFleet(registry, fleet, now());
      putGroups(registry, fleet, windows);
    } catch (error) {
      const { status } = problemOf(error);
      if (status < 500) servedAt.delete(key);
      if (status !== 503 || !servedAt.has(key)) return failureReply(log, request, error);
      if (!isProblem(error)) log.error({ err: error }, 'Fleet metrics could not be read');
      servedAt.set(key, now());
      putDatabase(registry, false);
    }
    // A disk that is gone must not take the other figures with it.
    putDisk(registry, await checkDisk(db).catch(() => ({ disk: null })));
    putIngest(registry, writeQueue.meter);
    putJobs(registry, JOB_NAMES, stalledJobs());
    ofProcess ??= watchProcess();
    const body = await Registry.merge([registry, ofProcess]).metrics();
    return { status: 200, headers: { 'content-type': registry.contentType, 'cache-control': 'no-store' }, body };
  };
}
