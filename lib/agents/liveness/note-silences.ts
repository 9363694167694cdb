import { sql } from 'drizzle-orm';
import type { Db } from '@/db/sql';
import { advanceAgents } from './advance-agents';
import { lockWhere } from './agent-record';
import { readObserved } from './observe';
import { observedClock } from './observed';
import { wasRefused } from './refusals';

const BATCH = 2000;

/** Opens the outages of agents that have become overdue. Their state does not wait for this: reads work it out. */
export async function noteSilences(db: Db, now: number): Promise<void> {
  const clock = observedClock(await readObserved(db, now, now), now);
  for (let after = 0; after >= 0; ) {
    after = await db.transaction(async (tx) => {
      // An agent that is locked has a signal on its way in, which settles the matter.
      const overdue = await lockWhere(
        tx,
        sql`agents where id = any(array(
              select id from agents where lifecycle = 'active' and not crashed and not silence_noted
                and due_observed < ${clock} and not ${wasRefused(clock)} and id > ${after}))
            order by id limit ${BATCH} for update skip locked`,
      );
      await advanceAgents(
        tx,
        overdue.map((agent) => ({ agent })),
        now,
      );
      return overdue[BATCH - 1]?.id ?? -1;
    });
  }
}
