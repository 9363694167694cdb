import { sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/sql';
import { Problem } from '@/lib/core/api/problem';
import { lockIncidents } from './lock';
import { logged } from './log';
import { UNMUTED_SIZE } from './member-counts';
import { findIncident } from './read-incident';
import type { Incident } from './replies';

export const noteRequest = z.object({ text: z.string().trim().min(1).max(2000) });

interface Act {
  env: string;
  id: number;
  by: string;
  now: number;
}

/** Ends the reminders. The first to acknowledge is the one named. */
export async function acknowledgeIncident(db: Db, { env, id, by, now }: Act): Promise<Incident> {
  await db.transaction(async (tx) => {
    const lock = await lockIncidents(tx, now);
    const acknowledge = sql`update incidents set acknowledged_at = ${now}, acknowledged_by = ${by},
        acknowledged_size = ${UNMUTED_SIZE}, acknowledged_seq = ${lock.seq}, plan_at = 0
      where env = ${env} and id = ${id} and resolved_at is null and acknowledged_at is null returning id`;
    await tx.execute(logged(acknowledge, 'acknowledged', now, by));
  });
  const incident = await findIncident(db, env, id);
  if (!incident.acknowledged) throw new Problem(409, 'This incident is already resolved.');
  return incident;
}

export async function addNote(db: Db, { env, id, by, now }: Act, text: string): Promise<Incident> {
  await db.execute(logged(sql`select id from incidents where env = ${env} and id = ${id}`, 'note', now, by, text));
  return findIncident(db, env, id);
}
