import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { listDays } from '@/db/partitions';
import { all, array, equals, rows } from '@/db/sql';
import { anyOf, termsOf } from '@/lib/agents/liveness/agent-search';
import { blocksOf, mayBePacked, SIGNALS_A_PACK, UNPACKED } from '@/lib/agents/liveness/packs';
import { signalRow } from '@/lib/agents/liveness/stored-signals';
import { DAY, floorTo, HOUR, type Range } from '@/lib/core/time';
import { askedService, namesService } from '@/lib/events/service';
import { unpackSignal } from '@/lib/events/signal-row';
import { OUTCOMES } from '@/lib/events/vocabulary';
import { HEARTBEATS, matchesEvent, profileHolds, restHolds } from './event-search';
import { findProfiles, type Profile } from './find-profiles';
import { type Found, Pace, type Request, readTime, type Scan, timeBack } from './scan';

/** Up to this many agents are read one by one, rather than picked out of all by time. */
const FEW_AGENTS = 1000;
const PACKS_A_WINDOW = 3000;

/** What a day's profiles say of where matches can be. It only spares work: each row that passes is checked in full. */
interface Sieve {
  agents?: number[];
  /** A condition on `signals s`. */
  passes?: SQL;
}

/** A condition on `agents a` and `profiles p`. */
const filtersOf = ({ env, query }: Request): SQL =>
  all(
    sql`a.env = ${env}`,
    equals(sql`a.workspace_id`, query.workspace_id),
    equals(sql`a.agent_id`, query.agent_id),
    namesService(sql`p.fields`, askedService(query)),
    equals(sql`p.release`, query.release),
    equals(sql`p.outcome`, query.outcome),
  );

export async function* scanHeartbeats(request: Request): Scan {
  const { db, query, span } = request;
  const { event = 'heartbeat', outcome = 'ok' } = query;
  if (event !== 'heartbeat' || !OUTCOMES.heartbeat.includes(outcome)) return;
  if (query.attempts ?? query.operation ?? query.fingerprint ?? query.class ?? query.item_id) return;

  const pace = new Pace(request.onWork);
  let isFirst = true;
  for (const day of (await listDays(db, 'signals')).reverse()) {
    const from = Math.max(span.from, day);
    let sieve: Sieve | undefined;
    for (let to = Math.min(span.to, day + DAY); to > from; isFirst = false) {
      // The newest rows often fill the page, and then no sieve is needed.
      if (!isFirst) sieve ??= await makeSieve(request, day);
      if (sieve?.agents?.length === 0) break;
      to = yield* scanWindow(request, { from, to }, sieve, pace);
    }
    if (day < span.to) yield { found: [], reached: from };
    if (day <= span.from) return;
  }
}

async function makeSieve(request: Request, day: number): Promise<Sieve> {
  const { db, query } = request;
  const among = (profiles: Profile[]): SQL =>
    sql`s.profile = any(${array([...new Set(profiles.map(({ digest }) => digest))], 'bigint')})`;
  const fitting = await findProfiles(db, day, filtersOf(request));
  const agents = fitting && [...new Set(fitting.map(({ agent }) => agent))];
  if (agents?.length === 0) return { agents };
  const [term] = termsOf(query.q).sort((a, b) => b.length - a.length);
  const holding = term ? await findProfiles(db, day, all(filtersOf(request), profileHolds(term))) : undefined;
  // Agents with the same fields share a profile's digest, so the agent is asked too.
  const ofAny = (profiles: Profile[]): SQL =>
    all(
      sql`s.agent = any(${array(
        profiles.map(({ agent }) => agent),
        'int',
      )})`,
      among(profiles),
    );
  return {
    agents: agents && agents.length <= FEW_AGENTS ? agents : undefined,
    passes: all(fitting && ofAny(fitting), term && holding ? anyOf([ofAny(holding), restHolds(term)]) : undefined),
  };
}

const packRow = z.object({ id: z.number(), newest: z.number() });

/** Searches the newest part of a range within one day, and returns where that part begins. */
async function* scanWindow(
  request: Request,
  range: Range,
  made: Sieve | undefined,
  pace: Pace,
): AsyncGenerator<{ found: Found[]; reached: number }, number> {
  const { db } = request;
  const { to } = range;
  const sieve = made ?? {};
  const day = floorTo(range.from, DAY);
  const agents = sieve.agents && array(sieve.agents, 'int');
  const ofDay = sql`hour >= ${day} and hour < ${to}`;
  const packs = agents
    ? sql`packs join ${blocksOf(agents)} b using (block) where members & wanted <> 0 and ${ofDay}`
    : sql`packs where ${ofDay}`;

  // Packs bound the window first, since the dead rows that they left in `signals` are read but not counted.
  const hasPacks = mayBePacked(day + DAY - 1, request.now);
  const byPacks = !hasPacks
    ? null
    : await readTime(
        db,
        sql`select last_time from ${packs} and last_time >= ${range.from} and last_time < ${to}
        order by last_time desc offset ${PACKS_A_WINDOW} limit 1`,
      );
  const widest = { from: byPacks ?? range.from, to };
  const share = Math.ceil(pace.rows / (sieve.agents?.length ?? 1));
  const byRows = agents
    ? sql`select max(time) from unnest(${agents}) id cross join lateral (${timeBack(sql`signals`, sql`agent = id`, widest, share)}) s`
    : timeBack(sql`signals`, sql`true`, widest, share);
  const window = { from: (await readTime(db, byRows)) ?? widest.from, to };

  // Rows before packs: a signal that is packed meanwhile is then seen twice, rather than not at all.
  const unpacked = await pace.measure(findAmong(request, sql`signals`, window, sieve));
  const seen = new Set(unpacked.map(({ time, digest }) => `${time}:${digest}`));
  const waiting = !hasPacks
    ? []
    : await rows(
        db,
        packRow,
        sql`select id, hour + offsets[width_bucket((${to - 1} - hour)::int, offsets)] as newest from ${packs}
          and last_time >= ${window.from} and last_time < ${floorTo(to - 1, HOUR) + HOUR} and first_time < ${to} order by 2 desc`,
      );
  const reached = (): number => Math.max(window.from, (waiting[0]?.newest ?? -1) + 1);
  yield { found: unpacked, reached: reached() };

  while (reached() > window.from) {
    const ids = waiting.splice(0, Math.ceil(pace.rows / SIGNALS_A_PACK)).map(({ id }) => id);
    const signals = sql`(select u.* from packs cross join lateral ${UNPACKED.whole} u
      where hour >= ${day} and hour < ${day + DAY} and id = any(${array(ids, 'bigint')}))`;
    const found = await pace.measure(findAmong(request, signals, window, sieve));
    yield { found: found.filter(({ time, digest }) => !seen.has(`${time}:${digest}`)), reached: reached() };
    // Without a sieve, each row costs a join.
    if (!made) break;
  }
  return reached();
}

const heartbeatRow = signalRow.extend({ workspace_id: z.string(), agent_id: z.string() });

/** `offset 0` holds the order of work: sieve, sort, and then join only until the page is full. */
async function findAmong(request: Request, signals: SQL, window: Range, { passes }: Sieve): Promise<Found[]> {
  const { db, query, newestFirst } = request;
  const found = await rows(
    db,
    heartbeatRow,
    sql`select s.time, s.digest, s.rest, named.*
        from (select * from ${signals} s where ${all(sql`s.heartbeat`, passes)} and ${newestFirst(window)} offset 0) s
        cross join lateral (
          select p.fields, a.workspace_id, a.agent_id from agents a, profiles p
          where a.id = s.agent and (p.day, p.agent, p.digest) = (${floorTo(window.from, DAY)}::bigint, s.agent, s.profile)
            and ${filtersOf(request)} and ${matchesEvent(HEARTBEATS, query)} offset 0) named
        order by s.time desc, s.digest desc limit ${query.limit + 1}`,
  );
  return found.map((row) => ({ time: row.time, digest: row.digest, event: unpackSignal(row, row).event }));
}
