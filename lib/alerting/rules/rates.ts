import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, rows, unnest } from '@/db/sql';
import { formatCount } from '@/lib/core/text/count';
import { HOUR, MINUTE } from '@/lib/core/time';
import { type Alert, type AlertChanges, isOpenAlert, pathTo, type RuleContext, type Watch } from './alert';
import { countWindow, findFailing } from './count-windows';
import { findInhibited } from './inhibition';
import { type Counts, enoughFor, hasFailed, isPast, type Measure } from './measures';

export const watchRate = (measure: Measure): Watch => ({
  kind: measure.kind,
  async find(context) {
    const found: Alert[][] = [];
    for (const env of await findFailing(context, measure)) found.push(await findPast(context, measure, env));
    return found.flat();
  },
  follow: (context) => follow(context, measure),
});

const countsRow = z.object({ total: z.number(), failed: z.number() });
const earlierRow = countsRow.extend({ subject: z.string() });
const subjectRow = z.object({ env: z.string(), subject: z.string() });
const openRow = subjectRow.extend({
  allowed: z.number().nullable(),
  since: z.number(),
  joined_at: z.number(),
  inhibited: z.boolean(),
});
const evidenceRow = subjectRow.extend({ allowed: z.number().nullable(), latest: countsRow, recent: countsRow });

const SUBJECT: Columns<z.infer<typeof subjectRow>> = {
  env: ['text', ({ env }) => env],
  subject: ['text', ({ subject }) => subject],
};
const isAmong = (some: z.infer<typeof subjectRow>[]): SQL =>
  sql`((t.env, t.subject) in (select * from ${unnest('r', some, SUBJECT)}))`;

async function findPast(context: RuleContext, measure: Measure, env: string): Promise<Alert[]> {
  const { db, now } = context;
  const rule = context.rulesOf(env)[measure.kind];
  const isBad = (counts: Counts): boolean => isPast(counts, measure.allowed(rule));
  const isProven = (counts: Counts): boolean => isBad(counts) && counts.failed >= rule.min_failures;
  const short = [...(await countWindow(context, measure, env, rule.short_minutes))].filter(([, counts]) =>
    isBad(counts),
  );
  if (short.length === 0) return [];
  const long = await countWindow(context, measure, env, rule.long_minutes);
  const past = short.flatMap(([subject, recent]) => {
    const counts = long.get(subject);
    return counts && isProven(counts) ? { env, subject, joined_at: now, recent, counts } : [];
  });
  if (past.length === 0) return [];

  // After an incident, it takes a whole short window and failures enough of its own to open the next.
  const earlier = await rows(
    db,
    earlierRow,
    sql`select subject, total, failed from (
          select subject, max(coalesce(left_at, ${now})) as ended_at from members
          where agent is null and env = ${env} and kind = ${measure.kind} and ending is distinct from 'rule_changed'
            and subject = any(${array(
              past.map(({ subject }) => subject),
              'text',
            )}) group by 1) t
        cross join lateral (
          select count(*) as total, count(*) filter (where ${hasFailed(measure)}) as failed from events
          where env = ${env} and workspace_id = t.subject and event = ${measure.event} and time > t.ended_at
            and t.ended_at <= ${now - rule.short_minutes * MINUTE}) fresh
        where t.ended_at > ${now - rule.long_minutes * MINUTE}`,
  );
  const held = new Set(earlier.filter((counts) => !isProven(counts)).map(({ subject }) => subject));

  const fresh = past.filter(({ subject }) => !held.has(subject));
  const isInhibited = await findInhibited(context, measure, fresh);

  return fresh.map((one) => {
    const { subject: workspace_id, recent, counts } = one;
    const lately = `${measure.describe(recent)} in the last ${rule.short_minutes} min`;
    return {
      env,
      subject: workspace_id,
      workspace_id,
      since: now,
      title: measure.title,
      cause: measure.kind,
      allowed: measure.allowed(rule),
      inhibited: isInhibited(one),
      summary: `When this alert fired, ${measure.describe(counts)} in ${formatCount(rule.long_minutes)} min, and ${lately}. ${measure.limit(rule)}`,
      path: pathTo('/workspace', { workspace_id }),
    };
  });
}

/** The short window ends at the workspace's last event, not at `now`, so that time passing in silence changes nothing. */
async function follow(context: RuleContext, measure: Measure): Promise<AlertChanges> {
  const { db, now, rulesOf } = context;
  const open = await rows(
    db,
    openRow,
    sql`select env, subject, down_at as since, joined_at, allowed, inhibited from members t where ${isOpenAlert(measure.kind)}`,
  );
  const allowed = (env: string): number => measure.allowed(rulesOf(env)[measure.kind]);
  const watched = unnest('w', open, {
    ...SUBJECT,
    since: ['bigint', ({ since }) => since],
    allowed: ['float8', (alert) => alert.allowed],
    enough: ['int', ({ env }) => enoughFor(allowed(env))],
    short: ['bigint', ({ env }) => rulesOf(env)[measure.kind].short_minutes * MINUTE],
  });
  const own = sql`select time, outcome, ${hasFailed(measure)} as failed from events
    where env = w.env and workspace_id = w.subject and event = ${measure.event} and time <= ${now}`;
  const counts = sql`json_build_object('total', count(*), 'failed', count(*) filter (where failed))`;
  // A workspace with no such event lately has nothing new to show, and is not searched back to when its trouble began.
  const evidence = await rows(
    db,
    evidenceRow,
    sql`select w.env, w.subject, w.allowed,
          (select ${counts} from (
            select * from (${own} and time > w.since) e where failed or outcome = ${measure.good}
            order by time desc limit w.enough) e) as latest,
          (select ${counts} from (${own} and time > last.time - w.short) e) as recent
        from ${watched} cross join lateral (${own} and time > ${now - HOUR} order by time desc limit 1) last`,
  );
  const recovered = evidence.filter(
    ({ env, latest, recent }) =>
      latest.total >= enoughFor(allowed(env)) && !isPast(latest, allowed(env)) && !isPast(recent, allowed(env)),
  );
  const cured = measure.kind === 'session_opens' ? await rows(db, subjectRow, selectCured(watched, now)) : [];
  // What the rule would not have allowed when it fired has not recovered.
  const loosened = recovered.filter(
    ({ allowed: then, latest, recent }) => then !== null && (isPast(latest, then) || isPast(recent, then)),
  );
  const inhibitedRates = open.filter(({ inhibited }) => inhibited);
  const isInhibited = await findInhibited(context, measure, inhibitedRates);
  const news = unnest('n', evidence, {
    ...SUBJECT,
    latest: [
      'text',
      ({ env, recent }) => `Latest ${rulesOf(env)[measure.kind].short_minutes} min: ${measure.describe(recent)}.`,
    ],
  });
  const isOwn = isAmong(inhibitedRates.filter((one) => !isInhibited(one)));
  return {
    endings: [
      ['rule_changed', isAmong(loosened)],
      ['recovered', isAmong([...recovered, ...cured])],
    ],
    update: sql`update members t set latest = coalesce(n.latest, t.latest), inhibited = t.inhibited and not ${isOwn}
      from ${unnest('o', open, SUBJECT)} left join ${news} using (env, subject)
      where ${isOpenAlert(measure.kind)} and (t.env, t.subject) = (o.env, o.subject)
        and (coalesce(n.latest, t.latest) is distinct from t.latest or ${isOwn}) returning incident`,
  };
}

/**
 * An open that works at once sends no event. So a cure shows in the service that reported the last exhausted open:
 * enough of its operations have succeeded since, and one of them a whole short window later.
 */
function selectCured(watched: SQL, now: number): SQL {
  const own = sql`from events where env = w.env and workspace_id = w.subject and time <= ${now}`;
  const service = sql`body::json ->> 'service'`;
  const successes = sql`select ${own} and event = 'workspace_operation' and outcome = 'success'
    and (last.service is null or ${service} = last.service)`;
  return sql`select w.env, w.subject from ${watched}
    cross join lateral (select ${own} and outcome = 'success' and time > ${now - HOUR} limit 1) lately
    left join lateral (select time, ${service} as service ${own} and outcome = 'exhausted' order by time desc limit 1) last on true
    where exists (${successes} and time >= coalesce(last.time, w.since) + w.short)
      and (select count(*) from (${successes} and time > coalesce(last.time, w.since) limit w.enough) e) = w.enough`;
}
