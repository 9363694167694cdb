import { sql } from 'drizzle-orm';
import { z } from 'zod';
import type { members } from '@/db/schema/incidents';
import { type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { STUCK_INTERVALS } from '@/lib/agents/liveness/agent-state';
import { nameCause } from '@/lib/agents/liveness/causes';
import { GATHER_FOR, SHORT } from '@/lib/alerting/incidents/vocabulary';
import { groupBy } from '@/lib/core/collections';
import { HOUR, MINUTE } from '@/lib/core/time';
import { NODE_LOST_AGO, POOL_BACK_AGO } from './group-history';
import { GROUPS } from './groups';
import { LIVE_INTERVAL } from './life';

const STUCK_AFTER = STUCK_INTERVALS * LIVE_INTERVAL;
/** Shorter trouble gets no incident, so that the demo starts sooner. */
const LONG = 10 * MINUTE;

type Member = Omit<typeof members.$inferInsert, 'incident' | 'env' | 'kind' | 'joinedAt'> & { backAt: number };

/** What one incident held. */
export interface PastIncident {
  owner: string | null;
  population: number;
  startedAt: number;
  openedAt: number;
  members: Member[];
  notes: string[];
}

const [text, number] = [z.string().nullable(), z.number().nullable()];
const outageRow = z.object({
  agent: z.number(),
  subject: z.string(),
  workspaceId: z.string(),
  groupName: text,
  host: text,
  labels: text,
  downAt: z.number(),
  backAt: z.number(),
  release: text,
  firstReason: text,
  firstHttpStatus: number,
  reason: text,
  status: number,
  ending: z.string(),
  owner: text,
  population: z.number(),
});
type Outage = z.infer<typeof outageRow>;

function toMember({ reason, status, ending: _, owner: _owner, population: _population, ...outage }: Outage): Member {
  return {
    ...outage,
    state: 'online',
    plight: 'back',
    cause: outage.firstHttpStatus?.toString() ?? outage.firstReason ?? 'failed',
    lastCause: nameCause({ reason: reason ?? undefined, status: status ?? undefined }),
  };
}

function notesOn(outages: Outage[]): string[] {
  if (outages.length > 10) {
    return [
      'The workspace server restarted, and now answers 429 to the agents that rejoin.',
      'Restarting the agents that gave up, a few at a time. The next release keeps trying through a 429.',
    ];
  }
  return outages[0]?.ending === 'restarted' ? ['It had stopped retrying, so I restarted it.'] : [];
}

function shortPool(now: number): PastIncident {
  const { owner, min_online } = GROUPS.crawlers;
  const startedAt = now - NODE_LOST_AGO + STUCK_AFTER;
  const member = {
    subject: 'crawlers',
    groupName: 'crawlers',
    workspaceId: 'growth',
    cause: SHORT,
    path: '/?group=crawlers',
    downAt: startedAt,
    backAt: now - POOL_BACK_AGO,
    title: 'The pool crawlers has too few agents online',
    summary: `Online: ${min_online}. The pool needs ${min_online}.`,
  };
  const notes = ['A node went away with three pods. New ones are starting.'];
  return { owner, population: 0, startedAt, openedAt: startedAt + 5 * MINUTE, members: [member], notes };
}

/** The outages of the demo's history that are over, gathered as incidents would have been. Oldest first. */
export async function readPastIncidents(db: Db, now: number): Promise<PastIncident[]> {
  const outages = await rows(
    db,
    outageRow,
    sql`select agent, agent_id as subject, o.workspace_id as "workspaceId", g.name as "groupName", a.host, a.labels,
          o.started_at as "downAt", o.ended_at as "backAt", o.release, o.first_reason as "firstReason",
          o.first_http_status as "firstHttpStatus", o.last_reason as reason, o.last_http_status as status, o.ending, g.owner,
          (select count(*) from agents where group_id = g.id) as population
        from outages o join agents a on a.id = o.agent left join groups g on g.id = a.group_id
        where o.env = ${DEMO_ENV} and o.ended_at < ${now - HOUR} and o.ended_at - o.started_at > ${STUCK_AFTER}
        order by o.started_at, agent`,
  );
  const pastIncidents = [shortPool(now)];
  for (const [owner, waiting] of groupBy(outages, ({ owner }) => owner)) {
    for (let [first] = waiting; first; [first] = waiting) {
      const { downAt: startedAt, population } = first;
      const gathered = waiting.splice(0, waiting.findLastIndex(({ downAt }) => downAt <= startedAt + GATHER_FOR) + 1);
      if (gathered.every(({ downAt, backAt }) => backAt - downAt < LONG)) continue;
      const members = [...groupBy(gathered, ({ agent }) => agent).values()].flatMap(([earliest, ...later]) =>
        earliest ? toMember({ ...earliest, backAt: (later.at(-1) ?? earliest).backAt }) : [],
      );
      pastIncidents.push({
        owner,
        population,
        startedAt,
        openedAt: startedAt + STUCK_AFTER,
        members,
        notes: notesOn(gathered),
      });
    }
  }
  return pastIncidents.sort((a, b) => a.openedAt - b.openedAt);
}
