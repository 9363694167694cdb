import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, type Db, rows, unnest } from '@/db/sql';
import { mayBePacked, NEAR_MS, packsOf } from '@/lib/agents/liveness/packs';
import type { SignalEntry } from './insert-signals';

const RESENT: Columns<SignalEntry> = {
  agent: ['int', ({ agent }) => agent.id],
  time: ['bigint', ({ time }) => time],
  digest: ['bigint', ({ digest }) => digest],
  earliest: ['bigint', ({ sentTime }) => sentTime - NEAR_MS],
  latest: ['bigint', ({ sentTime }) => sentTime + NEAR_MS],
};

const takenRow = z.object({ key: z.string() });

/**
 * Of the signals that were just inserted, deletes and returns those that a pack already holds.
 * Asking before the insert would miss one that is packed between the two statements.
 */
export async function takeBackPacked(tx: Db, inserted: Iterable<SignalEntry>, now: number): Promise<SignalEntry[]> {
  const old = [...inserted].filter(({ sentTime }) => mayBePacked(sentTime, now));
  if (old.length === 0) return [];
  const packed = await rows(
    tx,
    takenRow,
    sql`select concat_ws(':', agent, time, digest) as key from ${unnest('r', old, RESENT)}
        where (select true from packs where ${packsOf(sql`agent`, sql`earliest`, sql`latest`)} and digest = any(digests) limit 1)`,
  );
  const keys = new Set(packed.map(({ key }) => key));
  const resent = old.filter(({ agent, time, digest }) => keys.has(`${agent.id}:${time}:${digest}`));
  if (resent.length > 0) {
    const times = array(
      resent.map(({ time }) => time),
      'bigint',
    );
    // The times as a constant leave the other days' partitions alone.
    await tx.execute(sql`delete from signals s using ${unnest('r', resent, RESENT)}
      where s.time = any(${times}) and (s.agent, s.time, s.digest) = (r.agent, r.time, r.digest)`);
  }
  return resent;
}
