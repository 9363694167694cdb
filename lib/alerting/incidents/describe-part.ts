import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { orderOf } from '@/lib/agents/liveness/agent-view';
import { countByState, STATES } from '@/lib/agents/liveness/states';
import { sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { describeAlerts } from './alert-wording';
import { causesOf, earliest, isUnmuted, type MemberCount, sizeOf } from './member-counts';
import { type IncidentRow, inPart, type Part } from './part';
import type { Incident } from './replies';
import { type IncidentKind, PLIGHTS } from './vocabulary';
import { describeIncident } from './wording';

const NAMED = 10;
const MOST_CAUSES = 50;
const ALERTS_READ = 100;

export type Figures = Pick<Incident, 'counts' | 'plights' | 'causes' | 'stragglers' | 'muted_count'>;
export type Description = Pick<IncidentRow, 'size' | 'startedAt' | 'title' | 'summary' | 'path' | 'workspaceId'> & {
  figures: Figures;
};

const namedRow = z.object({
  workspace_id: z.string(),
  agent_id: z.string(),
  state: z.enum(STATES),
  host: z.string().nullable(),
  remains: z.boolean(),
});
const alertRow = z.object({
  workspace_id: z.string(),
  title: z.string(),
  summary: z.string(),
  path: z.string(),
  total: z.object({ subjects: z.number(), open: z.number(), workspaces: z.number(), titles: z.number() }),
});

/** The words and figures of a part, whose member counts these are. With `sentAt`, the words may hold a time, in UTC. */
export async function describePart(
  db: Db,
  incident: IncidentRow,
  memberCounts: readonly MemberCount[],
  part: Part,
  sentAt?: number,
): Promise<Description> {
  const { id, population, resolvedAt } = incident;
  const agents = memberCounts.flatMap(({ state, ...counted }) =>
    state && !counted.replaced ? { ...counted, state } : [],
  );
  const own = sql`members m where incident = ${id} and ${inPart(part)}`;
  const named =
    agents.length === 0
      ? []
      : await rows(
          db,
          namedRow,
          sql`select workspace_id, subject as agent_id, state, host, left_at is null as remains from ${own} and agent is not null
              order by remains desc, ${orderOf(sql`state`)}, subject, workspace_id limit ${NAMED}`,
        );
  const alerts = memberCounts.every(({ state }) => state)
    ? []
    : await rows(
        db,
        alertRow,
        sql`select workspace_id, title, concat_ws(' ', case when left_at is null then latest end, summary) as summary, path,
              (select json_build_object('subjects', count(distinct subject), 'titles', count(distinct title),
                'open', count(distinct subject) filter (where left_at is null), 'workspaces', count(distinct nullif(workspace_id, '')))
               from ${own} and agent is null) as total
            from ${own} and agent is null order by left_at is null desc, down_at, workspace_id, subject limit ${ALERTS_READ}`,
      );

  const count = (fits: (counted: MemberCount) => boolean): number => sizeOf(agents.filter(fits));
  const figures: Figures = {
    counts: countByState(agents),
    plights: Object.fromEntries(
      PLIGHTS.map((name) => [name, count(({ plight }) => plight === name)]),
    ) as Figures['plights'],
    causes: causesOf(memberCounts)
      .slice(0, MOST_CAUSES)
      .map(({ first_at, ...cause }) => ({ ...cause, first_at: iso(first_at) })),
    stragglers: named.flatMap(({ remains, ...agent }) => (remains ? agent : [])),
    muted_count: sum(memberCounts, (counted) => (isUnmuted(counted) ? 0 : sizeOf([counted]))),
  };
  const startedAt = earliest([...memberCounts.map(({ down_at }) => down_at), sentAt ?? incident.startedAt]);
  const [first, ...rest] = alerts;
  const words = first && describeAlerts(incident.kind as IncidentKind, [first, ...rest], first.total);
  if (agents.length === 0) {
    const { size, title, summary, path, workspaceId } = incident;
    // An incident that has ended keeps what it said.
    const isPast = sentAt === undefined && incident.figures === null && resolvedAt !== null && title !== null;
    const said = isPast || !words ? { size, title, summary, path, workspaceId } : words;
    return { ...said, figures, startedAt: sentAt === undefined ? incident.startedAt : startedAt };
  }

  const ends = agents.flatMap(({ back_at }) => back_at ?? []);
  const size = sizeOf(agents);
  const { title, summary } = describeIncident({
    size,
    population,
    plights: figures.plights,
    away: figures.counts.away,
    startedAt,
    sentAt,
    first: named[0],
    moved: count(({ ending }) => ending === 'moved'),
    status: resolvedAt === null ? 'open' : 'resolved',
    endedAt: ends.length > 0 ? ends.reduce((a, b) => Math.max(a, b)) : undefined,
    reasons: agents,
  });
  const isShort = memberCounts.some(({ state, firing }) => !state && firing);
  const pools = words && isShort ? `${words.title}. ${words.summary} ` : '';
  return { size, startedAt, title, summary: pools + summary, path: null, workspaceId: null, figures };
}
