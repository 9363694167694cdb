import { isDeepStrictEqual } from 'node:util';
import { and, eq, gt, gte, lt, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { ifUnlocked, takeLock } from '@/db/locks';
import { mutes, repeatingMutes } from '@/db/schema/mutes';
import { type Db, only } from '@/db/sql';
import { check } from '@/lib/core/api/parse';
import { Problem } from '@/lib/core/api/problem';
import { DAY, iso } from '@/lib/core/time';
import { previewScope, tidyScope } from './check-scope';
import { scopeColumns } from './mutes';
import type { RepeatingMute, RepeatingMuteList, SavedRepeatingMute } from './replies';
import { type RepeatingDefinition, repeatingMuteName } from './requests';
import { windowsIn } from './windows';

const MAX_REPEATING = 200;
/** Windows are added this far ahead, so that none waits for the job. It takes in a second week, as a clock change may skip one. */
const AHEAD = 16 * DAY;

type Row = typeof repeatingMutes.$inferSelect;

const named = z.object({ name: repeatingMuteName });
const isNamed = (env: string, name: string): SQL | undefined =>
  and(eq(repeatingMutes.env, env), eq(repeatingMutes.name, name));
const definitionOf = (row: Row): RepeatingDefinition => JSON.parse(row.definition) as RepeatingDefinition;

/** By name. */
export async function readRepeatingMutes(db: Db, env: string): Promise<Map<string, RepeatingDefinition>> {
  const found = await db.select().from(repeatingMutes).where(eq(repeatingMutes.env, env)).orderBy(repeatingMutes.name);
  return new Map(found.map((row) => [row.name, definitionOf(row)]));
}

async function describe(db: Db, env: string, now: number, name?: string): Promise<RepeatingMute[]> {
  // A window that someone ended early is over, though its time is not.
  const endedStart = sql<number | null>`(select max(m.starts_at) from mutes m
    where m.env = ${env} and m.repeating = repeating_mutes.name and m.ends_at between ${now - 2 * DAY} and ${now}
      and not exists (select from mutes o where (o.env, o.repeating) = (m.env, m.repeating) and o.starts_at <= ${now} and o.ends_at > ${now}))`;
  const found = await db
    .select({ row: repeatingMutes, endedStart })
    .from(repeatingMutes)
    .where(name === undefined ? eq(repeatingMutes.env, env) : isNamed(env, name))
    .orderBy(repeatingMutes.name);
  return found.map(({ row, endedStart }) => {
    const definition = definitionOf(row);
    const windows = windowsIn(definition, { from: now, to: now + AHEAD }).filter(
      ({ from }) => from > (endedStart ?? 0),
    );
    const { from, to } = only(windows.slice(0, 1));
    return { name: row.name, ...definition, by: row.author, next_window: { starts_at: iso(from), ends_at: iso(to) } };
  });
}

export const listRepeatingMutes = async (db: Db, env: string, now: number): Promise<RepeatingMuteList> => ({
  repeating_mutes: await describe(db, env, now),
  next_cursor: null,
});

/** Creates it, or replaces it whole. A window that is open takes effect at once. */
export function saveRepeatingMute(
  db: Db,
  env: string,
  name: string,
  { days, from, to, tz, note, ...given }: RepeatingDefinition,
  author: string,
  now: number,
): Promise<SavedRepeatingMute> {
  check(named, { name });
  return db.transaction(async (tx) => {
    await takeLock(tx, 'mutes');
    const { incident_id, ...scope } = await tidyScope(tx, env, { ...given, incident_id: null });
    const definition: RepeatingDefinition = { ...scope, days, from, to, tz, note };
    const stored = await readRepeatingMutes(tx, env);
    if (!stored.has(name) && stored.size >= MAX_REPEATING)
      throw new Problem(409, `An environment can have at most ${MAX_REPEATING} repeating mutes.`);
    if (!isDeepStrictEqual(stored.get(name), definition)) {
      await remove(tx, env, name, now);
      const row = { env, name, definition: JSON.stringify(definition), author, plannedUntil: 0 };
      await addWindows(tx, only(await tx.insert(repeatingMutes).values(row).returning()), now);
    }
    return { ...only(await describe(tx, env, now, name)), ...(await previewScope(tx, env, { ...scope, incident_id })) };
  });
}

/** Returns it as it was. A window that is open ends. */
export function deleteRepeatingMute(db: Db, env: string, name: string, now: number): Promise<RepeatingMute> {
  return db.transaction(async (tx) => {
    await takeLock(tx, 'mutes');
    const [found] = await describe(tx, env, now, name);
    if (!found) throw new Problem(404, `${env} has no repeating mute with that name.`);
    await remove(tx, env, name, now);
    return found;
  });
}

/** Past windows stay, as history. */
async function remove(tx: Db, env: string, name: string, now: number): Promise<void> {
  const own = and(eq(mutes.env, env), eq(mutes.repeating, name));
  await tx.delete(repeatingMutes).where(isNamed(env, name));
  await tx.delete(mutes).where(and(own, gte(mutes.startsAt, now)));
  await tx
    .update(mutes)
    .set({ endsAt: now })
    .where(and(own, gt(mutes.endsAt, now)));
}

async function addWindows(tx: Db, row: Row, now: number): Promise<void> {
  const { id, env, name, author } = row;
  const definition = definitionOf(row);
  const mute = { ...scopeColumns({ ...definition, incident_id: null }), env, author, note: definition.note };
  const windows = windowsIn(definition, { from: now, to: now + AHEAD })
    .filter(({ from }) => from >= row.plannedUntil)
    .map(({ from, to }) => ({ ...mute, repeating: name, startsAt: Math.max(from, now), endsAt: to }));
  if (windows.length > 0) await tx.insert(mutes).values(windows);
  await tx
    .update(repeatingMutes)
    .set({ plannedUntil: now + AHEAD })
    .where(eq(repeatingMutes.id, id));
}

/** Adds the coming windows of each repeating mute to `mutes`, once a day. */
export function planWindows(db: Db, now: number): Promise<void> {
  return ifUnlocked(db, 'mutes', async (tx) => {
    const due = await tx
      .select()
      .from(repeatingMutes)
      .where(lt(repeatingMutes.plannedUntil, now + AHEAD - DAY));
    for (const row of due) await addWindows(tx, row, now);
  });
}
