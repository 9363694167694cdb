import { eq, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { incidentLog } from '@/db/schema/incidents';
import { array, type Db, row, rows } from '@/db/sql';
import { STEP_NAMES } from '@/lib/agents/liveness/advice';
import { agentsAt, hasTrait } from '@/lib/agents/liveness/agent-view';
import { mergeCauses } from '@/lib/agents/liveness/causes';
import { readObserved } from '@/lib/agents/liveness/observe';
import { readNextSteps } from '@/lib/agents/liveness/read-next-steps';
import { Problem } from '@/lib/core/api/problem';
import { sum } from '@/lib/core/collections';
import { iso, isoOrNull } from '@/lib/core/time';
import { readIncidents } from './read-incidents';
import type { Incident, IncidentDetail, ReasonCount } from './replies';

const REASONS = 5;

/** Joins `members m` to its latest outage while it was in the incident, as `o`. */
const LATEST_OUTAGE = sql`left join lateral (
  select * from outages where agent = m.agent and (m.left_at is null or started_at <= m.left_at)
    and (ended_at is null or ended_at >= m.down_at) order by started_at desc limit 1
) o on true`;

export async function findIncident(db: Db, env: string, id: number): Promise<Incident> {
  const [incident] = await readIncidents(db, sql`where env = ${env} and id = ${id}`);
  if (!incident) throw new Problem(404, `${env} has no incident ${id}.`);
  return incident;
}

const reasonRow = z.object({
  reason: z.string().nullable(),
  http_status: z.number().nullable(),
  count: z.number(),
  first_at: z.number(),
});
const fleetRow = z.object({
  last: z.number().nullable(),
  others: z.number(),
  reporting: z.number(),
  offline: z.number(),
});

export async function readIncident(db: Db, env: string, id: number, now: number): Promise<IncidentDetail> {
  const incident = await findIncident(db, env, id);
  /** The commonest, with the earliest among them if `keepsFirst`. */
  const reasons = async (columns: SQL, from: SQL, keepsFirst: boolean): Promise<ReasonCount[]> => {
    const found = await rows(
      db,
      reasonRow,
      sql`select ${columns}, count(*), min(down_at) as first_at from members m ${from}
            and incident = ${id} and m.agent is not null group by 1, 2 order by 4, 1, 2`,
    );
    const merged = mergeCauses(
      found.map((one) => ({ ...one, reason: one.reason ?? undefined, status: one.http_status ?? undefined })),
    );
    const kept = merged.splice(0, keepsFirst ? 1 : 0);
    return [...kept, ...merged.sort((a, b) => b.count - a.count)]
      .slice(0, REASONS)
      .map(({ reason = null, http_status, count, first_at }) => ({
        reason,
        http_status,
        count,
        first_at: iso(first_at),
      }));
  };
  const observed = await readObserved(db, now, now);
  const notBack = sql`state <> 'online' and id in (select agent from members where incident = ${id} and left_at is null)`;
  const [first, latest_reasons, fleet, log, steps, linked] = await Promise.all([
    reasons(sql`m.first_reason as reason, m.first_http_status as http_status`, sql`where true`, true),
    reasons(
      sql`o.last_reason as reason, o.last_http_status as http_status`,
      sql`${LATEST_OUTAGE} where not replaced`,
      false,
    ),
    row(
      db,
      fleetRow,
      sql`select max(last_signal_at) as last, count(*) filter (where m.agent is null) as others,
            count(*) filter (where m.agent is null and due_at >= ${now}) as reporting,
            count(*) filter (where m.agent is null and ${hasTrait('down')}) as offline
          from ${await agentsAt(db, now)}
          left join (select agent from members where incident = ${id} and not replaced) m on m.agent = agents.id
          where env = ${env} and ${hasTrait('expected')}`,
    ),
    db
      .select({
        id: incidentLog.id,
        time: incidentLog.time,
        kind: incidentLog.kind,
        by: incidentLog.author,
        text: incidentLog.text,
      })
      .from(incidentLog)
      .where(eq(incidentLog.incident, id))
      .orderBy(incidentLog.id),
    readNextSteps(db, notBack, now),
    readIncidents(db, sql`where id = any(${array(incident.linked, 'int')})`),
  ]);
  return {
    as_of: iso(now),
    incident,
    first_reasons: first.sort((a, b) => a.first_at.localeCompare(b.first_at)),
    latest_reasons,
    next_steps: STEP_NAMES.map((next_step) => ({
      next_step,
      count: sum(steps, ({ step, ids }) => (step === next_step ? ids.length : 0)),
    })).filter(({ count }) => count > 0),
    evidence: {
      observing: observed.observing,
      last_signal_at: isoOrNull(fleet.last),
      others: fleet.others,
      others_reporting: fleet.reporting,
      others_offline: fleet.offline,
    },
    linked: linked.map(({ id, kind, status, owner, title }) => ({ id, kind, status, owner, title })),
    log: log.map((entry) => ({ ...entry, time: iso(entry.time) })),
  };
}
