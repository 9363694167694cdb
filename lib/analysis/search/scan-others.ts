import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, equals, rows } from '@/db/sql';
import { hasFailureClass, hasOperationName } from '@/lib/analysis/rollups/keys';
import type { Event } from '@/lib/events/event';
import { askedService, namesService } from '@/lib/events/service';
import { type EventName, OUTCOMES } from '@/lib/events/vocabulary';
import { matchesEvent, OTHER_EVENTS } from './event-search';
import type { EventsQuery } from './events-query';
import { Pace, type Request, readTime, type Scan, timeBack } from './scan';

/** The pairs of event and outcome that the filters leave. */
function kindsOf(query: EventsQuery): { event: EventName; outcome: string }[] {
  const failed = query.class ?? query.fingerprint;
  return OTHER_EVENTS.names
    .filter((event) => event === (query.event ?? event))
    .filter((event) => !query.attempts || event === 'document_session_open_retry')
    .filter((event) => !(query.operation ?? failed) || event === 'workspace_operation')
    .flatMap((event) => OUTCOMES[event].map((outcome) => ({ event, outcome })))
    .filter(({ outcome }) => outcome === (query.outcome ?? outcome) && !(failed && outcome === 'success'));
}

/** Scans of `events`, along the index that is likely to hold the fewest rows that do not match. */
export function scanOthers(request: Request): Scan[] {
  const { env, query } = request;
  const kinds = kindsOf(query);
  if (kinds.length === 0) return [];
  const inEnv = sql`env = ${env}`;
  const named =
    equals(sql`item_id`, query.item_id) ??
    equals(sql`agent_id`, query.agent_id) ??
    (query.fingerprint ? sql`${inEnv} and fingerprint = ${query.fingerprint}` : undefined) ??
    equals(sql`workspace_id`, query.workspace_id);
  if (named) return [scan(request, named)];
  if (kinds.some(({ event, outcome }) => event === 'workspace_operation' && outcome === 'success'))
    return [scan(request, inEnv)];
  return kinds.map(({ event, outcome }) => scan(request, sql`${inEnv} and event = ${event} and outcome = ${outcome}`));
}

const eventRow = z.object({ time: z.number(), digest: z.number(), body: z.string() });

async function* scan({ db, env, query, span, newestFirst, onWork }: Request, indexed: SQL): Scan {
  const matching = all(
    indexed,
    sql`env = ${env}`,
    equals(sql`event`, query.event),
    equals(sql`workspace_id`, query.workspace_id),
    equals(sql`agent_id`, query.agent_id),
    equals(sql`release`, query.release),
    equals(sql`outcome`, query.outcome),
    query.attempts ? sql`concat('session_open:', outcome, ':', ${query.attempts}::int) = any(rollup_keys)` : undefined,
    query.operation ? hasOperationName(query.operation) : undefined,
    equals(sql`fingerprint`, query.fingerprint),
    query.class && hasFailureClass(query.class),
    namesService(sql`body`, askedService(query)),
    equals(sql`item_id`, query.item_id),
    matchesEvent(OTHER_EVENTS, query),
  );
  const pace = new Pace(onWork);
  for (let to = span.to; to > span.from; ) {
    const from = (await readTime(db, timeBack(sql`events`, indexed, { ...span, to }, pace.rows))) ?? span.from;
    const found = await pace.measure(
      rows(
        db,
        eventRow,
        sql`select time, digest, body from events s where ${matching} and ${newestFirst({ from, to })} limit ${query.limit + 1}`,
      ),
    );
    yield { found: found.map(({ body, ...key }) => ({ ...key, event: JSON.parse(body) as Event })), reached: from };
    to = from;
  }
}
