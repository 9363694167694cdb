import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { rows } from '@/db/sql';
import { RULE } from '@/lib/analysis/classify/cause';
import { IS_RESOLVED } from '@/lib/analysis/failures/find-groups';
import { IS_WAITING } from '@/lib/analysis/failures/regroup/regroup';
import { isOpenAlert, NEWS_FOR, pathTo, takenUp, type Watch, wasLive } from './alert';

const defectRow = z.object({
  env: z.string(),
  subject: z.string(),
  workspace_id: z.string(),
  since: z.number(),
  label: z.string(),
  regressed: z.boolean(),
  release: z.string().nullable(),
});

const SINCE = sql`g.news_at`;
const IN_GROUP = sql`(e.env, e.fingerprint) = (g.env, g.fingerprint)`;
/** A group made since an upgrade may be a known cause under a new key. It pages once regrouping has shown that it is not. */
const MAY_BE_KNOWN = sql`(g.rule = ${RULE} and g.fingerprint = g.cause and g.split_from is null
  and g.env in (select env from failure_groups where ${IS_WAITING}))`;
const TAKEN_UP = takenUp('defect', sql`g.env`, sql`g.fingerprint`, SINCE);

/** A workspace that regrouping brought into this group has had its alert, under the group that it came from. */
const TOLD_BEFORE_MERGE = sql`exists (select from failure_groups old join members t on (t.env, t.subject) = (old.env, old.fingerprint)
  where old.env = g.env and g.fingerprint in (old.merged_into, old.moved_to) and t.kind = 'defect' and t.agent is null
    and t.workspace_id = s.workspace_id and t.ending is distinct from 'rule_changed' and (t.left_at is null or t.left_at > ${SINCE}))`;

/** One that was resolved and came back between two looks is over too, and is found again as a regression. */
const IS_OVER = sql`exists (select from failure_groups named
  join failure_groups g on (g.env, g.fingerprint) = (named.env, coalesce(named.merged_into, named.fingerprint))
  where (named.env, named.fingerprint) = (t.env, t.subject)
    and (${IS_RESOLVED} or (g.regressed_at > t.down_at and (g.fingerprint = t.subject or g.resolved_at >= t.down_at))))`;

/** A defect has a row for each workspace that it reaches while its incident is open. */
export const defects: Watch = {
  kind: 'defect',
  async find({ db, now }) {
    const found = await rows(
      db,
      defectRow,
      sql`with news as materialized (
            select g.*, seen.* from failure_groups g cross join lateral (
              select min(first_seen_at) as first_at, max(last_seen_at) as last_at,
                (array_agg(first_release order by first_seen_at))[1] as first_release
              from occurrences s where (s.env, s.fingerprint) = (g.env, g.fingerprint)) seen
            where g.class = 'defect' and ${SINCE} is not null and not ${IS_RESOLVED} and ${MAY_BE_KNOWN} is not true
              and (${SINCE} >= ${now - NEWS_FOR} or exists (select from members t
                where ${isOpenAlert('defect')} and (t.env, t.subject) = (g.env, g.fingerprint) offset 0))
              and (${SINCE} > g.created_at or g.regressed_at is not null or ${wasLive(sql`seen.first_at`, SINCE, IN_GROUP)})
              and not exists (${TAKEN_UP} and t.left_at is not null))
          select g.env, g.fingerprint as subject, s.workspace_id, ${SINCE} as since, g.label, g.regressed_at is not null as regressed,
            case when g.regressed_at is null then g.first_release else g.regressed_in end as release
          from news g join occurrences s using (env, fingerprint)
          where ${wasLive(sql`s.last_seen_at`, SINCE, IN_GROUP)}
            and (g.regressed_at is null or s.last_seen_at >= least(g.resolved_at + 1, g.last_at))
            and not exists (${TAKEN_UP} and t.workspace_id = s.workspace_id offset 0) and not ${TOLD_BEFORE_MERGE}`,
    );
    return found.map(({ label, regressed, release, ...row }) => ({
      ...row,
      cause: `${label} ${row.subject.slice(0, 8)}`,
      title: `${regressed ? 'Regressed' : 'New'} defect: ${label}`,
      summary: `${regressed ? 'This error was marked as fixed but has occurred again' : 'This error occurred for the first time'}${release ? ` on release ${release}` : ''}.`,
      path: pathTo('/failure', { fingerprint: row.subject }),
    }));
  },
  follow: () => ({ endings: [['recovered', IS_OVER]] }),
};
