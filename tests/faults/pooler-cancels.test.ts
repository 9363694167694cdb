import { sql } from 'drizzle-orm';
import { expect, inject, onTestFinished, test } from 'vitest';
import { temporaryErrorOf } from '@/db/errors';
import { createPool } from '@/db/postgres-pool';
import { rows } from '../support/rows';
import { hasPgBouncer, startPgBouncer } from './pgbouncer';

test.skipIf(!process.env.CI && !(inject('postgresUrl') && hasPgBouncer))(
  'PgBouncer outlives statements that time out, and a caller who leaves',
  async () => {
    const pooler = await startPgBouncer(inject('postgresUrl'));
    const [hasty, patient] = [0.2, 0].map((query_timeout) => createPool(pooler.url, { query_timeout }));
    onTestFinished(() => Promise.all([hasty.close(), patient.close()]).then(pooler.stop));
    for (let count = 0; count < 3; count++) {
      expect(await rows(hasty.db(), sql`select pg_sleep(60)`).catch(temporaryErrorOf)).toBe('timeout');
    }

    const leaving = new AbortController();
    const halfway = patient.db(leaving.signal).transaction(async (tx) => {
      leaving.abort();
      await tx.execute(sql`select pg_sleep(60)`);
    });
    await expect(halfway).rejects.toMatchObject({ cause: { name: 'AbortError' } });
    expect(await rows(patient.db(), sql`select 1 as one`)).toEqual([{ one: 1 }]);
  },
);
