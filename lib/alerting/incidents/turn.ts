import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { type Db, row } from '@/db/sql';

/** One transaction's exclusive hold on all incidents. A later turn has a higher `number`, whatever the clocks say. */
export interface Turn {
  tx: Db;
  now: number;
  number: number;
}

const turnRow = z.object({ number: z.number() });

export async function takeTurn(tx: Db, now: number): Promise<Turn> {
  await takeLock(tx, 'incidents');
  return { tx, now, ...(await row(tx, turnRow, sql`select nextval('incident_turns') as number`)) };
}
