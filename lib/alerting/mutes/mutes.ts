import { and, eq, gt, isNull, lte, or, sql } from 'drizzle-orm';
import type { z } from 'zod';
import { mutes } from '@/db/schema/mutes';
import { type Db, only } from '@/db/sql';
import { invalidField, Problem } from '@/lib/core/api/problem';
import { DAY, iso, MINUTE } from '@/lib/core/time';
import { previewScope, tidyScope } from './check-scope';
import type { Mute, MuteList, MutePreview, MuteScope, SavedMute } from './replies';
import type { muteRequest, previewQuery } from './requests';

/** A mute that nobody remembers is how an outage goes unseen. */
const LONGEST = 90 * DAY;
/** A start this far back still means "now": clocks differ, and a form takes time to fill in. */
const JUST_NOW = 5 * MINUTE;

type MuteRow = typeof mutes.$inferSelect;

export function toMute(row: MuteRow, now: number): Mute {
  const { id, startsAt, endsAt, note, labelName, labelValue, release, owner, repeating } = row;
  return {
    id,
    workspace_id: row.workspaceId,
    agent_id: row.agentId,
    release,
    group: row.groupName,
    owner,
    incident_id: row.incident,
    repeating,
    note,
    by: row.author,
    starts_at: iso(startsAt),
    ends_at: iso(endsAt),
    label: labelName === null || labelValue === null ? null : { name: labelName, value: labelValue },
    status: endsAt <= now ? 'over' : startsAt > now ? 'planned' : 'active',
  };
}

export const scopeColumns = (scope: MuteScope): Partial<MuteRow> => ({
  workspaceId: scope.workspace_id,
  agentId: scope.agent_id,
  release: scope.release,
  incident: scope.incident_id,
  labelName: scope.label?.name,
  labelValue: scope.label?.value,
  groupName: scope.group,
  owner: scope.owner,
});

export async function createMute(
  db: Db,
  env: string,
  { starts_at, ends_at: endsAt, note, ...given }: z.infer<typeof muteRequest>,
  author: string,
  now: number,
): Promise<SavedMute> {
  if (starts_at !== undefined && starts_at < now - JUST_NOW)
    throw invalidField('starts_at', 'A mute cannot start in the past. Give a later time, or none to start now.');
  const startsAt = Math.max(starts_at ?? now, now);
  if (endsAt <= startsAt) throw invalidField('ends_at', 'Must be in the future, and after the mute begins.');
  if (endsAt - startsAt > LONGEST)
    throw invalidField(
      'ends_at',
      'A mute may last at most 90 days. If an agent is no longer needed, retire it instead.',
    );
  const scope = await tidyScope(db, env, given);
  const created = await db
    .insert(mutes)
    .values({ ...scopeColumns(scope), env, startsAt, endsAt, note, author })
    .returning();
  return { ...toMute(only(created), now), ...(await previewScope(db, env, scope)) };
}

export async function previewMute(db: Db, env: string, query: z.infer<typeof previewQuery>): Promise<MutePreview> {
  const { label_name: name, label_value: value, incident_id = null, ...names } = query;
  if (name === undefined && value) throw invalidField('label_value', 'Needs label_name.');
  const label = name === undefined ? null : { name, value };
  return previewScope(db, env, await tidyScope(db, env, { ...names, label, incident_id }));
}

/** Those in force and those planned, soonest first. A repeating mute's window shows once it is in force. */
export async function listMutes(db: Db, env: string, now: number): Promise<MuteList> {
  const found = await db
    .select()
    .from(mutes)
    .where(and(eq(mutes.env, env), gt(mutes.endsAt, now), or(isNull(mutes.repeating), lte(mutes.startsAt, now))))
    .orderBy(mutes.startsAt, mutes.id)
    .limit(1000);
  return { mutes: found.map((row) => toMute(row, now)), next_cursor: null };
}

export async function endMute(db: Db, env: string, id: number, now: number): Promise<Mute> {
  const [row] = await db
    .update(mutes)
    .set({ endsAt: sql`least(ends_at, ${now})` })
    .where(and(eq(mutes.env, env), eq(mutes.id, id)))
    .returning();
  if (!row) throw new Problem(404, `${env} has no mute ${id}.`);
  return toMute(row, now);
}
