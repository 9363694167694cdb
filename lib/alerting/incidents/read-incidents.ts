import { inArray, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { incidents } from '@/db/schema/incidents';
import { array, type Db, rows } from '@/db/sql';
import { groupBy } from '@/lib/core/collections';
import { iso, isoOrNull } from '@/lib/core/time';
import { type Description, describePart } from './describe-part';
import { readMemberCounts } from './member-counts';
import { type IncidentRow, inPart, type Part, WHOLE } from './part';
import type { Incident } from './replies';
import { GATHER_FOR, type IncidentKind, type Resolution } from './vocabulary';

const MOST_LINKED = 20;
const NAMED = 10;

const linkRow = z.object({ id: z.number(), linked: z.array(z.number()).nullable() });
const unsettledRow = z.object({
  incident: z.number(),
  total: z.number(),
  workspace_id: z.string(),
  agent_id: z.string(),
  operations: z.number(),
});

type Surroundings = Pick<Incident, 'linked' | 'unsettled'>;

/** What changes with no change to an incident. It starts from the unknown commits, which are few, and not from members. */
export async function readSurroundings(db: Db, ids: number[], part: Part): Promise<(id: number) => Surroundings> {
  const listed = array(ids, 'int');
  const links = await rows(
    db,
    linkRow,
    sql`select id, (select json_agg(id order by id) from (
          select id from incidents near where near.env = i.env and near.id <> i.id
            and near.started_at between i.started_at - ${GATHER_FOR} and i.started_at + ${GATHER_FOR}
          order by near.started_at limit ${MOST_LINKED}) near) as linked
        from incidents i where id = any(${listed})`,
  );
  const holders = await rows(
    db,
    unsettledRow,
    sql`select * from (
          select m.incident, held.workspace_id, held.agent_id, held.operations, count(*) over own as total,
            row_number() over (own order by held.agent_id, held.workspace_id) as place
          from (select named.env, named.workspace_id, named.agent_id, count(*) as operations
            from needs join need_agents named on named.need = needs.id
            where cleared_at is null and settled_at is null group by 1, 2, 3) held
          join agents a on (a.env, a.workspace_id, a.agent_id) = (held.env, held.workspace_id, held.agent_id)
          cross join lateral (
            select incident from members m where agent = a.id and incident = any(${listed}) and ${inPart(part)} offset 0) m
          window own as (partition by m.incident)) ranked
        where place <= ${NAMED} order by place`,
  );
  const linked = new Map(links.map((link) => [link.id, link.linked]));
  const held = groupBy(holders, ({ incident }) => incident);
  return (id) => ({
    linked: linked.get(id) ?? [],
    unsettled: {
      count: held.get(id)?.[0]?.total ?? 0,
      agents: (held.get(id) ?? []).map(({ workspace_id, agent_id, operations }) => ({
        workspace_id,
        agent_id,
        operations,
        path: `/agent?${new URLSearchParams({ workspace_id, agent_id })}`,
      })),
    },
  });
}

export function toIncident(row: IncidentRow, described: Description, surroundings: Surroundings): Incident {
  const { id, env, owner, round, population, muted, acknowledgedAt, acknowledgedBy } = row;
  const { size, title, summary, path, figures } = described;
  return {
    id,
    env,
    kind: row.kind as IncidentKind,
    status: row.resolvedAt === null ? 'open' : 'resolved',
    owner,
    title: title ?? '',
    summary: summary ?? '',
    round,
    size,
    population,
    muted,
    ...figures,
    ...surroundings,
    started_at: iso(described.startedAt),
    opened_at: iso(row.openedAt),
    resolved_at: isoOrNull(row.resolvedAt),
    resolution: row.resolution as Resolution | null,
    closed_by: row.closedBy,
    acknowledged:
      acknowledgedAt === null || acknowledgedBy === null ? null : { at: iso(acknowledgedAt), by: acknowledgedBy },
    factors: JSON.parse(row.factors),
    workspace_id: described.workspaceId,
    path,
  };
}

/** The incidents that `tail` (a `where` clause and what follows it) picks, newest first, as they were last settled. */
export async function readIncidents(db: Db, tail: SQL): Promise<Incident[]> {
  const found = await db
    .select()
    .from(incidents)
    .where(inArray(incidents.id, sql`(select id from incidents ${tail})`))
    .orderBy(sql`id desc`);
  if (found.length === 0) return [];
  const around = await readSurroundings(
    db,
    found.map(({ id }) => id),
    WHOLE,
  );
  const read: Incident[] = [];
  for (const row of found) {
    // One from before an upgrade may not have been settled yet.
    const described = row.figures
      ? { ...row, figures: JSON.parse(row.figures) }
      : await describePart(db, row, await readMemberCounts(db, row.id), WHOLE);
    read.push(toIncident(row, described, around(row.id)));
  }
  return read;
}
