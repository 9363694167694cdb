import { sql } from 'drizzle-orm';
import { driverMessage } from '@/db/errors';
import type { Db } from '@/db/sql';

interface Steps {
  /** Notes a failure and lets the next step run. Rejects only if the database has gone. */
  step: (name: string, work: () => Promise<unknown>) => Promise<void>;
  /** Throws if any step failed, and names each. */
  finish: () => void;
}

export function startSteps(db: Db): Steps {
  const failures: string[] = [];
  return {
    async step(name, work) {
      try {
        await work();
      } catch (error) {
        failures.push(`${name} (${driverMessage(error)})`);
        // With no database, every later step would wait out its own timeout.
        await db.execute(sql`select`);
      }
    },
    finish() {
      if (failures.length > 0) throw new Error(`Retention failed for ${failures.join(', ')}. Its other steps ran.`);
    },
  };
}
