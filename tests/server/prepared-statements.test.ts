import { sql } from 'drizzle-orm';
import { expect, inject, onTestFinished, test } from 'vitest';
import { openDatabase } from '@/db/open';
import { createPartitions, dropPartitions } from '@/db/partitions';
import { dbFor } from '@/db/workloads';
import { DAY } from '@/lib/core/time';
import { hasPgBouncer, startPgBouncer } from '../faults/pgbouncer';
import { freshPlace } from '../support/databases';
import { rows } from '../support/rows';

async function openIngest(databaseUrl: string) {
  const { db, close } = await openDatabase({ databaseUrl, dataDir: '' });
  onTestFinished(close);
  return dbFor(db, 'ingest');
}

const count = sql`select count(*) as found, ${1.5}::numeric as share, ${2 ** 52}::bigint as big from events where time > ${0}`;
const counted = [{ found: 0, share: 1.5, big: 2 ** 52 }];
const plans = sql`select generic_plans, custom_plans from pg_prepared_statements where statement like '%as found%'`;

test.skipIf(!inject('postgresUrl'))(
  'ingest prepares its statements, and plans each run as the tables are',
  async () => {
    const db = await openIngest((await freshPlace('PostgreSQL')).databaseUrl);
    // In one transaction, to stay on one connection.
    await db.transaction(async (tx) => {
      for (let day = 1; day <= 8; day++) {
        await createPartitions(tx, 'events', [day * DAY]);
        await dropPartitions(tx, 'events', day * DAY);
        expect(await rows(tx, count)).toEqual(counted);
      }
      expect(await rows(tx, plans)).toEqual([{ generic_plans: 0, custom_plans: 8 }]);
    });
  },
);

test.skipIf(!process.env.CI && !(inject('postgresUrl') && hasPgBouncer))(
  'it prepares none behind PgBouncer, even one that ignores its settings instead of refusing them',
  async () => {
    const ignored = 'ignore_startup_parameters = idle_in_transaction_session_timeout,jit,client_min_messages';
    const pooler = await startPgBouncer(inject('postgresUrl'), ignored);
    onTestFinished(pooler.stop);
    await (await openIngest(pooler.url)).transaction(async (tx) => {
      expect(await rows(tx, count)).toEqual(counted);
      expect(await rows(tx, plans)).toEqual([]);
    });
  },
);
