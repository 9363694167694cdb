import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import type { Member } from '@/lib/alerting/incidents/gather';
import type { IncidentKind, Resolution } from '@/lib/alerting/incidents/vocabulary';
import { DAY, MINUTE } from '@/lib/core/time';
import { IMPORTED } from '@/lib/events/vocabulary';
import type { RulesOf } from './thresholds';

/** A defect or a need older than this is not news, as when its rule is turned on again. */
export const NEWS_FOR = DAY;
/** What arrives later than this after it happened is history. An import may follow a live log, so it has some time too. */
const LATEST = { sent: DAY, imported: 15 * MINUTE };

/** One thing that is wrong. Its words go out in notifications, and so hold nothing private. */
export interface Alert extends Partial<Pick<Member, 'owner' | 'homes' | 'group_name' | 'allowed' | 'inhibited'>> {
  env: string;
  cause: string;
  subject: string;
  workspace_id: string;
  since: number;
  title: string;
  summary: string;
  path: string;
}

export interface RuleContext {
  db: Db;
  now: number;
  rulesOf: RulesOf;
}

export interface Watch {
  kind: IncidentKind;
  /** Alerts that no incident has taken up. */
  find: (context: RuleContext) => Promise<Alert[]>;
  /** What has become of the open ones. */
  follow: (context: RuleContext) => Promise<AlertChanges> | AlertChanges;
}

export interface AlertChanges {
  /** For each way to end, a condition on an open row of `members t`. The first that fits counts. */
  endings: [Resolution | 'moved', SQL][];
  /** An update of those rows that returns the `incident` of each that it changes. */
  update?: SQL;
}

/** A condition on `members t`. */
export const isOpenAlert = (kind: IncidentKind): SQL => sql`t.kind = ${kind} and t.agent is null and t.left_at is null`;

/** A backlog from Rollcall's own downtime is never late. */
const cameWithin = (latest: number, time: SQL, arrival: SQL): SQL => sql`(${time} >= ${arrival} - ${latest} or exists (
  select from gaps where ${time} >= gaps.started_at - ${latest} and gaps.ended_at >= ${arrival} - ${latest}))`;

/** Whether the operation of this time was news when it arrived, however slow its pipeline. `which` finds it in `events e`. */
export const wasLive = (time: SQL, arrival: SQL, which: SQL): SQL => sql`(${cameWithin(LATEST.imported, time, arrival)}
  or (${cameWithin(LATEST.sent, time, arrival)} and exists (
    select from events e where ${which} and e.time = ${time} and e.body::json ->> ${IMPORTED}::text is distinct from 'true')))`;

/** The rows of `members t` for one occurrence. Having its rule turned off does not count as dealing with it. */
export const takenUp = (kind: IncidentKind, env: SQL, subject: SQL, since: SQL): SQL => sql`select from members t
  where t.agent is null and (t.env, t.kind, t.subject, t.down_at) = (${env}, ${kind}, ${subject}, ${since})
    and t.ending is distinct from 'rule_changed'`;

export const pathTo = (page: string, params: Record<string, string>): string =>
  `${page}?${new URLSearchParams(params)}`;
