import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, rows } from '@/db/sql';
import { agentsAt } from './agent-view';

const BATCH = 2000;
/** A signal, packed or not, has its profile. */
const HISTORY = ['profiles', 'outages', 'release_intervals', 'raw_spans', 'spans', 'members'];
const idRow = z.object({ id: z.number() });

/** Removes the agents that were stopped or retired before `before`, once retention has taken all of their history. */
export async function forgetAgents(db: Db, before: number, now: number): Promise<void> {
  const hasNoHistory = sql.raw(
    HISTORY.map((table) => `not exists (select from ${table} where agent = agents.id)`).join(' and '),
  );
  const isGone = sql`id in (select id from ${await agentsAt(db, now)}
    where state in ('stopped', 'retired') and expect_grace_ms is null and state_since < ${before} and ${hasNoHistory})`;
  for (let count = BATCH; count >= BATCH; ) {
    count = await db.transaction(async (tx) => {
      const locked = await rows(
        tx,
        idRow,
        sql`select id from agents where ${isGone} limit ${BATCH} for update skip locked`,
      );
      const ids = array(
        locked.map(({ id }) => id),
        'int',
      );
      // Asked again under the lock: a signal may have been stored since the first statement began.
      await tx.execute(sql`with gone as (delete from agents where id = any(${ids}) and ${hasNoHistory} returning id),
        raw as (delete from raw_outages where agent = any(array(select id from gone)))
        delete from checkpoints where agent = any(array(select id from gone))`);
      return locked.length;
    });
  }
}
