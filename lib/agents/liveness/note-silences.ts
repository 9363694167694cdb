import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, row } from '@/db/sql';
import { chunks } from '@/lib/core/collections';
import { SECOND } from '@/lib/core/time';
import { advanceAgents } from './advance-agents';
import { lockWhere } from './agent-record';
import { readObserved } from './observe';
import { observedClock } from './observed';
import { wasRefused } from './refusals';

const BATCH = 1000;
/** A fleet is swept a second less often for each so many agents, which keeps the cost of a second the same. */
export const SWEPT_A_SECOND = 5000;
const LONGEST_WAIT = 20 * SECOND;

/** On the observed clock: the deadlines that were found to fall between `from` and `until`, and are yet to be asked after. */
interface Sweep {
  from: number;
  until: number;
  deadlines: [id: number, due: number][];
}
const sweeps = new WeakMap<Db, Sweep>();

const sweepRow = z.object({ size: z.number(), deadlines: z.array(z.tuple([z.number(), z.number()])).nullable() });

const isDueBy = (clock: number): SQL =>
  sql`lifecycle = 'active' and not crashed and not silence_noted and due_observed < ${clock}`;

/** Every heartbeat moves its deadline, so no index can hold those. One pass finds all that fall before the next. */
async function sweep(db: Db, clock: number): Promise<Sweep> {
  const { size, deadlines } = await row(
    db,
    sweepRow,
    sql`select count(*) as size,
          json_agg(array[id, due_observed]) filter (where ${isDueBy(clock + LONGEST_WAIT)}) as deadlines from agents`,
  );
  const wait = Math.min(LONGEST_WAIT, Math.floor(size / SWEPT_A_SECOND) * SECOND);
  return { from: clock, until: clock + wait, deadlines: deadlines ?? [] };
}

/**
 * Opens the outages of agents that have become overdue. Their state does not wait for this: reads work it out.
 * A deadline that was set since the last sweep is found by the next, and its outage still begins when it should.
 */
export async function noteSilences(db: Db, now: number): Promise<void> {
  const clock = observedClock(await readObserved(db, now, now), now);
  const last = sweeps.get(db);
  const current = last && last.from <= clock && clock < last.until ? last : await sweep(db, clock);
  sweeps.set(db, { ...current, deadlines: current.deadlines.filter(([, due]) => due >= clock) });
  const passed = current.deadlines.flatMap(([id, due]) => (due < clock ? id : [])).sort((a, b) => a - b);
  for (const ids of chunks(passed, BATCH)) {
    await db.transaction(async (tx) => {
      // An agent that is locked has a signal on its way in, which settles the matter.
      const overdue = await lockWhere(
        tx,
        sql`agents where id = any(${array(ids, 'int')}) and ${isDueBy(clock)} and not ${wasRefused(clock)}
            order by id for update skip locked`,
      );
      await advanceAgents(
        tx,
        overdue.map((agent) => ({ agent })),
        now,
      );
    });
  }
}
