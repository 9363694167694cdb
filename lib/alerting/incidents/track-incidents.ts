import { ifUnlocked } from '@/db/locks';
import type { Db } from '@/db/sql';
import { BATCH, followAgents } from './follow-agents';
import { lockIncidents } from './lock';
import { settle } from './settle';
import { readWork, sweep } from './sweep';

/** Under a steady flood of checks, a run must still end, so that the next one has a later `now`. */
const MOST_BATCHES = 12;

/** Brings incidents in line with their agents and with the mutes. Each batch commits, so that none holds up a person. */
export async function trackIncidents(db: Db, now: number): Promise<void> {
  const { sweeps, remutes, checks } = await readWork(db, now);
  for (let batch = 0, more = sweeps || remutes || checks; more && batch < MOST_BATCHES; batch++) {
    more = false;
    await ifUnlocked(db, 'agents', async (tx) => {
      const lock = await lockIncidents(tx, now);
      // Read again, since another replica may have done it meanwhile.
      if (batch === 0 && (sweeps || remutes)) await sweep(lock, await readWork(tx, now));
      more = (await followAgents(lock)) >= BATCH;
      await settle(lock);
    });
  }
}
