import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, type Db, equals, hasRows, rows } from '@/db/sql';
import { agentInScope, asksForGroups, type Scope } from '@/lib/agents/group-rules/scope';
import { sortReleases } from '@/lib/analysis/classify/release-order';
import { Problem } from '@/lib/core/api/problem';
import { askedService, NO_SERVICE } from '@/lib/events/service';
import { type ReleaseRow, readServices, releaseRow, releasesWhere } from './release-rows';
import type { Pair } from './vocabulary';

type Asked = Partial<Pair<string>> & Scope;

/** A release's neighbour in the order of names is looked for among so many that appeared before it, and after. */
const NEARBY = 100;

const serviceRow = z.object({ service: z.string() });

/** The latest releases of `service` and those around `named`, newest first. */
async function readNearby(db: Db, env: string, service: string, named: ReleaseRow | undefined): Promise<ReleaseRow[]> {
  const own = sql`service = ${service}`;
  const place = named && sql`(${named.firstSeenAt}::bigint, ${named.release})`;
  const around =
    place &&
    sql`union ${releasesWhere(env, sql`${own} and (first_seen_at, release) <= ${place}`, NEARBY)}
        union ${releasesWhere(env, sql`${own} and (first_seen_at, release) > ${place}`, NEARBY, 'asc')}`;
  return sortReleases(await rows(db, releaseRow, sql`${releasesWhere(env, own, NEARBY)} ${around}`)).reverse();
}

/** `own` is newest first. `b` defaults to the latest, and `a` to the one before `b`. */
function pairAmong(own: readonly ReleaseRow[], asked: Asked): Pair<ReleaseRow> | undefined {
  const find = (name: string): ReleaseRow | undefined => own.find(({ release }) => release === name);
  const b = asked.b === undefined ? own.find(({ release }) => release !== asked.a) : find(asked.b);
  if (!b) return undefined;
  const place = own.indexOf(b);
  const a = asked.a === undefined ? (own[place + 1] ?? own[place - 1]) : find(asked.a);
  return a && { a, b };
}

/** A release with no service may stand in, since it may be from before the sender named one, or from older history. */
function namedPair(named: readonly ReleaseRow[], services: readonly string[], asked: Asked): Pair<ReleaseRow> {
  const find = (name: string | undefined, service: string): ReleaseRow | undefined =>
    named.find((one) => one.release === name && one.service === service);
  for (const mayBorrow of [false, true]) {
    for (const service of services) {
      const [a, b] = [asked.a, asked.b].map(
        (name) => find(name, service) ?? (mayBorrow ? find(name, NO_SERVICE) : undefined),
      );
      if (a && b && (a.service === service || b.service === service)) return { a, b };
    }
  }
  const service = asked.service ? `the service “${asked.service}”` : 'one service';
  throw new Problem(400, `“${asked.a}” and “${asked.b}” are not both releases of ${service}.`);
}

/** The services to try, best first: those that the group's agents run, and then by their latest rollout. */
async function readCandidates(db: Db, env: string, asked: Asked, named: readonly ReleaseRow[]): Promise<string[]> {
  const service = askedService(asked);
  if (service !== undefined) return [service];
  const listed = (await readServices(db, env)).flatMap((one) => (one.comparable ? [one.service ?? NO_SERVICE] : []));
  const known = [...new Set([...listed, ...named.map((one) => one.service)])];
  if (!asksForGroups(asked)) return known;
  const run = await rows(
    db,
    serviceRow,
    sql`select distinct coalesce(service, ${NO_SERVICE}) as service from agents where env = ${env} and ${agentInScope(env, asked)}`,
  );
  const theirs = new Set(run.map((one) => one.service));
  return known.sort((x, y) => Number(theirs.has(y)) - Number(theirs.has(x)));
}

/** Two releases of one service: the first that fits what was asked. */
export async function choosePair(db: Db, env: string, asked: Asked): Promise<Pair<ReleaseRow>> {
  const inService = all(equals(sql`service`, asked.service));
  if (asked.service && !(await hasRows(db, releasesWhere(env, inService, 1)))) {
    throw new Problem(404, `No release was received for the service “${asked.service}”.`);
  }
  const names = [asked.a, asked.b].filter((name) => name !== undefined);
  const named = await rows(
    db,
    releaseRow,
    sql`select release, service, first_seen_at as "firstSeenAt" from releases
        where env = ${env} and release = any(${array(names, 'text')})`,
  );
  const unknown = names.find((name) => !named.some(({ release }) => release === name));
  if (unknown !== undefined) throw new Problem(404, `No events were received for the release “${unknown}”.`);
  if (asked.a !== undefined && asked.a === asked.b) throw new Problem(400, 'Choose two different releases.');

  const services = await readCandidates(db, env, asked, named);
  if (names.length === 2) return namedPair(named, services, asked);
  for (const service of services) {
    const own = named.find((one) => one.service === service);
    const pair = (own || names.length === 0) && pairAmong(await readNearby(db, env, service, own), asked);
    if (pair) return pair;
  }
  throw new Problem(404, 'A comparison needs two releases of one service. Send `release` with each event.');
}
