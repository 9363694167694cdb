import pino from 'pino';
import { openDatabase, type Place } from '@/db/open';
import type { Db } from '@/db/sql';
import { observe } from '@/lib/agents/liveness/observe';
import type { Fields } from '@/lib/core/text/clean';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { ingest } from '@/lib/ingest/ingest';
import { createWriteQueue } from '@/lib/ingest/queue/write-queue';
import { testSettings } from '../tests/support/settings';

const BATCH = 1000;

export async function withDatabase<Value>(place: Place, use: (db: Db) => Promise<Value>): Promise<Value> {
  const { db, close } = await openDatabase(place);
  return use(db).finally(close);
}

/** Stores events through the real ingest path, but with no server, so that no job sees them yet. */
export async function store(db: Db, count: number, make: (n: number) => Fields): Promise<void> {
  const context = { db, now: Date.now, settings: testSettings(), log: pino({ level: 'error' }) };
  const writeQueue = createWriteQueue(context);
  for (let first = 0; first < count; first += BATCH) {
    await observe(db, Date.now());
    const events = Array.from({ length: Math.min(BATCH, count - first) }, (_, n) => make(first + n));
    const body = Buffer.from(JSON.stringify({ sent_at: new Date(), events }));
    const origin = { env: 'production', keyId: 'bench', endpoint: '/api/v1/events', time: Date.now() };
    const { accepted, rejected } = await ingest(
      { ...context, writeQueue },
      eventsFormat.decode(body, undefined),
      origin,
    );
    if (accepted !== events.length) throw new Error(`Not all events were stored: ${JSON.stringify(rejected[0])}`);
  }
}

/** In ms. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
