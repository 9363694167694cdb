import { eq, sql } from 'drizzle-orm';
import { takeLock } from '@/db/locks';
import { incidents } from '@/db/schema/incidents';
import type { Db } from '@/db/sql';
import { lockIncidents } from '@/lib/alerting/incidents/lock';
import { findIncident } from '@/lib/alerting/incidents/read-incident';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { settleOne } from '@/lib/alerting/incidents/settle';
import { Problem } from '@/lib/core/api/problem';
import { endMembers } from './track-alerts';

/** Resolves an incident on a person's word. What it holds opens no other without new evidence. */
export async function closeIncident(db: Db, env: string, id: number, by: string, now: number): Promise<Incident> {
  if ((await findIncident(db, env, id)).kind === 'agents')
    throw new Problem(
      409,
      'This incident resolves automatically when all its agents are back online, stopped or retired. Retire any agents that are no longer needed.',
    );
  await db.transaction(async (tx) => {
    // Waits for a run of the rules that is under way, which could otherwise add to an incident that has just been closed.
    await takeLock(tx, 'alerts');
    const lock = await lockIncidents(tx, now);
    const [incident] = await tx.select().from(incidents).where(eq(incidents.id, id));
    if (!incident || incident.resolvedAt !== null) return;
    await tx.execute(endMembers(lock, 'closed', sql`t.incident = ${id} and t.left_at is null`));
    await settleOne(lock, { ...incident, closedBy: by });
  });
  return findIncident(db, env, id);
}
