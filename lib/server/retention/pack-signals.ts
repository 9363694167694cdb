import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { ifUnlocked } from '@/db/locks';
import { createPartitions, isHeld, listDays, moveHorizon, partitionName, readHorizon } from '@/db/partitions';
import { array, type Db, hasRows, row, rows, unnest } from '@/db/sql';
import { AGENTS_A_BLOCK, blockOf, insertPacks, NEAR_MS, packedBefore } from '@/lib/agents/liveness/packs';
import type { Settings } from '@/lib/core/settings';
import { DAY, HOUR } from '@/lib/core/time';

// A signal is in `signals` or in `packs`, never both, since one statement moves it. Each step is a transaction.

const ROWS_A_STEP = 5000;

const partitionOf = (day: number): SQL => sql.raw(partitionName('signals', day));
const queuedIn = (day: number): SQL => sql`pack_queue where hour >= ${day} and hour < ${day + DAY}`;

/** Takes one short step towards having all past days packed. False if there was none to take. */
export async function packSignals(
  db: Db,
  { heartbeatDays }: Pick<Settings, 'heartbeatDays'>,
  now: number,
): Promise<boolean> {
  let stepped = false;
  await ifUnlocked(db, 'packing', async (tx) => {
    // Late signals wait behind a step that waits for a lock, so it gives way to a backup or a long read.
    await tx.execute(sql`set local lock_timeout = '100ms'`);
    // Even asking for a day's size waits for its lock.
    stepped = await unlessHeld(tx, (inner) => takeStep(inner, now - heartbeatDays * DAY, packedBefore(now)));
  });
  return stepped;
}

async function takeStep(tx: Db, from: number, to: number): Promise<boolean> {
  for (const { day, is_queued, takes_room } of await readDays(tx, from, to)) {
    if (is_queued && !takes_room) continue;
    const work = async (step: Db): Promise<boolean> =>
      is_queued ? (await packNext(step, day)) || emptyDay(step, day) : queueDay(step, day);
    if (await unlessHeld(tx, work)) return true;
  }
  return forgetIdentities(tx, to);
}

const unlessHeld = (tx: Db, step: (tx: Db) => Promise<boolean>): Promise<boolean> =>
  tx.transaction(step).catch((error) => (isHeld(error) ? false : Promise.reject(error)));

const dayRow = z.object({ day: z.number(), is_queued: z.boolean(), takes_room: z.boolean() });

/** Leaves out those that retention is about to drop. */
async function readDays(tx: Db, from: number, to: number): Promise<z.infer<typeof dayRow>[]> {
  const days = (await listDays(tx, 'signals')).filter((day) => day + DAY > from && day < to);
  return rows(
    tx,
    dayRow,
    // A vacuum can empty the table and leave its indexes as large as they were.
    sql`select day, exists (select from pg_trigger where tgrelid = to_regclass(name) and tgname = 'queue_for_packing') as is_queued,
          coalesce(pg_relation_size(to_regclass(name)) > 0 or pg_indexes_size(to_regclass(name)) > 100000, false) as takes_room
        from ${unnest('d', days, { day: ['bigint', (day) => day], name: ['text', (day) => partitionName('signals', day)] })}
        order by day`,
  );
}

/** From here on, the queue names every signal that the day's partition holds. A backup has no triggers, so a restore starts here. */
async function queueDay(tx: Db, day: number): Promise<boolean> {
  const partition = partitionOf(day);
  await createPartitions(tx, 'packs', [day]);
  // Vacuuming what is about to be truncated would be wasted.
  await tx.execute(sql`alter table ${partition} set (autovacuum_enabled = false)`);
  // This waits for the writes under way, so the next statement sees all that the trigger does not.
  await tx.execute(
    sql`create trigger queue_for_packing after insert on ${partition} for each row execute function queue_for_packing()`,
  );
  await tx.execute(sql`insert into pack_queue (hour, block)
    select hour, block from generate_series(${day}::bigint, ${day + DAY - HOUR}::bigint, ${HOUR}::bigint) hour
      cross join (select distinct ${blockOf(sql`id`)} as block from agents) blocks
    where (select min(time) from ${partition} where time >= hour) < hour + ${HOUR}::bigint`);
  return true;
}

const queuedRow = z.object({ hour: z.number(), block: z.number() });

/** Hour by hour, since the rows of an hour lie together on the disk. */
async function packNext(tx: Db, day: number): Promise<boolean> {
  const [next] = await rows(tx, queuedRow, sql`select hour, block from ${queuedIn(day)} order by 1, 2 limit 1`);
  if (!next) return false;
  const { hour, block } = next;
  const agents = Array.from({ length: AGENTS_A_BLOCK }, (_, slot) => block * AGENTS_A_BLOCK + slot);
  await tx.execute(sql`with moved as (
      delete from ${partitionOf(day)} where ctid = any(array(
        select ctid from ${partitionOf(day)}
        where agent = any(${array(agents, 'int')}) and time >= ${hour} and time < ${hour + HOUR} limit ${ROWS_A_STEP}))
      returning *),
    done as (delete from pack_queue where hour = ${hour} and block = ${block} and (select count(*) from moved) < ${ROWS_A_STEP})
    ${insertPacks(sql`moved`, hour, block)}`);
  return true;
}

/** Gives the room back. The queue is asked rather than the partition, whose dead rows would take minutes to read. */
async function emptyDay(tx: Db, day: number): Promise<boolean> {
  await tx.execute(sql`lock table ${partitionOf(day)} in access exclusive mode`);
  if (!(await hasRows(tx, sql`select from ${queuedIn(day)} limit 1`)))
    await tx.execute(sql`truncate ${partitionOf(day)}`);
  return true;
}

const reachRow = z.object({ reach: z.number().nullable() });

/** A sender whose clock is a little ahead leaves an identity for each heartbeat, which would outweigh its packs. */
async function forgetIdentities(tx: Db, before: number): Promise<boolean> {
  const from = Math.max(1, await readHorizon(tx, 'identities'));
  const ahead = sql`identities where of_signal and sent_time >= ${from} and sent_time < ${before}`;
  if (!(await hasRows(tx, sql`select from ${ahead} order by sent_time limit 1`))) return false;
  const { reach } = await row(
    tx,
    reachRow,
    sql`select (select sent_time + 1 from ${ahead} order by sent_time offset ${ROWS_A_STEP} limit 1) as reach`,
  );
  await tx.execute(sql`delete from ${ahead} and sent_time < ${reach ?? before} and abs(stored_time - sent_time) <= ${NEAR_MS}
    and (select true from signals where time = stored_time limit 1) is null`);
  await moveHorizon(tx, 'identities', reach ?? before);
  return true;
}
