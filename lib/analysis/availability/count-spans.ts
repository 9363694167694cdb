import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { ifUnlocked, shareLock } from '@/db/locks';
import { array, type Columns, type Db, deleteFor, insertAll, rows, unnest } from '@/db/sql';
import { IS_UNLISTED } from '@/lib/agents/groups/expect-agents';
import { readObserved } from '@/lib/agents/liveness/observe';
import { observedClock } from '@/lib/agents/liveness/observed';
import { chunks } from '@/lib/core/collections';
import { FOR_EVER } from '@/lib/core/time';
import { cutPoolRollups } from './pool-rollups';
import { isMarked, type Mark, type Recount, recount, SPAN, tableOf } from './recount';
import { addToRollups } from './span-rollups';

/** Their heartbeats wait while they are counted. */
const BATCH = 250;
const BATCHES_A_RUN = 20;

const idRow = z.object({ id: z.number() });
const MARK: Columns<Mark> = {
  id: ['int', ({ id }) => id],
  at: ['bigint', ({ at }) => at],
  since: ['bigint', ({ from }) => from],
};

async function save(tx: Db, { changes, marks }: Recount): Promise<void> {
  if (changes.length > 0) {
    const gone = changes.filter(({ sign }) => sign < 0);
    await tx.execute(
      deleteFor(tableOf(gone), 'spans', sql`(o.agent, o.started_at) = (changes.agent, changes.started_at)`),
    );
    await insertAll(
      tx,
      'spans',
      changes.filter(({ sign }) => sign > 0),
      SPAN,
    );
    await addToRollups(tx, changes);
    await cutPoolRollups(tx, changes);
  }
  const down = tableOf(changes.filter(({ cause, ended_at }) => cause !== '' && ended_at < FOR_EVER));
  await tx.execute(sql`update agents set recount_at = m.at, recount_from = m.since, down_ms = down_ms + coalesce(ms, 0)
    from ${unnest('m', marks, MARK)}
    left join (select agent, sum(sign * (observed_to - observed_from)) as ms from ${down} group by 1) d on agent = m.id
    where agents.id = m.id`);
  const ids = marks.map(({ id }) => id);
  await tx.execute(sql`delete from agents where id = any(${array(ids, 'int')}) and ${IS_UNLISTED}`);
}

/** Brings the spans and rollups of marked agents up to date, a few batches a run. Those that were marked longest come first. */
export async function countSpans(db: Db, now: () => number): Promise<void> {
  const began = now();
  const marked = isMarked(observedClock(await readObserved(db, began, began), began));
  const waiting = await rows(
    db,
    idRow,
    sql`select id from agents where ${marked} order by recount_at, recount_from, id limit ${BATCH * BATCHES_A_RUN}`,
  );
  for (const batch of chunks(waiting, BATCH)) {
    await ifUnlocked(db, 'spans', async (tx) => {
      await shareLock(tx, 'groups');
      const ids = batch.map(({ id }) => id);
      // An agent that is locked has a signal on its way in, and is taken next time.
      const locked = await rows(
        tx,
        idRow,
        sql`select id from agents where id = any(${array(ids, 'int')}) and ${marked} order by id for update skip locked`,
      );
      await save(
        tx,
        await recount(
          tx,
          locked.map(({ id }) => id),
          now(),
        ),
      );
    });
  }
}
