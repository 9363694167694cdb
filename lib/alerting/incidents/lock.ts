import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { type Db, row } from '@/db/sql';

/** One transaction's exclusive hold on all incidents. A later one has a higher `seq`, whatever the clocks say. */
export interface IncidentLock {
  tx: Db;
  now: number;
  seq: number;
}

const seqRow = z.object({ seq: z.number() });

export async function lockIncidents(tx: Db, now: number): Promise<IncidentLock> {
  await takeLock(tx, 'incidents');
  return { tx, now, ...(await row(tx, seqRow, sql`select nextval('incident_seq') as seq`)) };
}
