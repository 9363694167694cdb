import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { choosePair } from '@/lib/analysis/releases/choose-pair';
import { type ReleaseRow, readServices, releaseRow, releasesWhere } from '@/lib/analysis/releases/release-rows';
import type { Pair } from '@/lib/analysis/releases/vocabulary';
import { ALL_WORKSPACES, QUARTER } from '@/lib/analysis/rollups/resolutions';
import { Problem } from '@/lib/core/api/problem';
import { floorTo } from '@/lib/core/time';

const MOST_NAMED = 10;

function notFound(field: string, what: string, known: readonly string[]): Problem {
  const names = known.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  const choice = names.length > 0 ? `Known: ${names.join(', ')}${known.length > MOST_NAMED ? ' and more' : ''}.` : '';
  const message = `${what} ${choice || 'Send `service` and `release` with each event.'}`;
  return new Problem(404, message, undefined, [{ field, message }]);
}

const nameRow = z.object({ release: z.string() });

/** What did the service's work as `b` appeared. The release before it may be a canary that was rolled back. */
async function readBusiest(db: Db, env: string, b: ReleaseRow): Promise<string | undefined> {
  const [from, to] = [b.firstSeenAt - QUARTER, b.firstSeenAt + QUARTER];
  const isOther = sql`env = ${env} and service = ${b.service} and release not in (${b.release}, '')`;
  const [busiest] = await rows(
    db,
    nameRow,
    sql`select release from (
          select release, least(ended_at, ${to}::bigint) - greatest(started_at, ${from}::bigint) as ms, 0 as count
          from release_intervals where ${isOther} and ended_at > ${from} and started_at < ${to}
          union all
          select release, least(last_signal_at, ${to}::bigint) - greatest(release_since, ${from}::bigint), 0
          from agents where ${isOther} and last_signal_at > ${from} and release_since < ${to}
          union all
          select release, 0, count from rollups
          where ${isOther} and metric = 'operation' and resolution = ${QUARTER} and workspace_id = ${ALL_WORKSPACES}
            and start >= ${floorTo(from, QUARTER)} and start < ${to}
        ) used
        group by 1 order by sum(ms) desc, sum(count) desc, 1 limit 1`,
  );
  return busiest?.release;
}

/** A name that is not known gets a 404 that lists those that are, with the parameter in its `errors`. */
export async function findReleases(
  db: Db,
  env: string,
  { service, release, baseline }: { service: string; release: string; baseline?: string },
): Promise<Pair<ReleaseRow>> {
  const latest = await rows(db, releaseRow, releasesWhere(env, sql`service = ${service}`, MOST_NAMED + 1));
  if (latest.length === 0) {
    const known = (await readServices(db, env)).flatMap((one) => one.service ?? []);
    throw notFound('service', `No release of the service “${service}” has reported in ${env}.`, known);
  }
  async function find(field: string, name: string): Promise<ReleaseRow> {
    const [found] = await rows(db, releaseRow, releasesWhere(env, sql`service = ${service} and release = ${name}`, 1));
    if (found) return found;
    const known = latest.map((one) => one.release);
    throw notFound(field, `The ${field} “${name}” of “${service}” has not reported.`, known);
  }
  if (baseline === release) throw new Problem(400, 'Choose two different releases.');
  // The baseline first: a caller may wait for the release, but never for this.
  const named = baseline === undefined ? undefined : await find('baseline', baseline);
  const b = await find('release', release);
  if (named) return { a: named, b };
  if (latest.length === 1) {
    const message = `“${release}” is the only release of “${service}” so far, so there is no baseline.`;
    throw new Problem(404, message, undefined, [{ field: 'baseline', message }]);
  }
  const busiest = await readBusiest(db, env, b);
  return busiest === undefined
    ? choosePair(db, env, { service, b: release })
    : { a: await find('baseline', busiest), b };
}
