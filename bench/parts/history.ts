import { DAY } from '@/lib/core/time';
import { createDatabase } from '../../tests/support/postgres';
import type { Rollcall } from '../../tests/support/server';
import { AGENTS, heartbeat } from '../fleet';
import { fill } from '../history';
import { median } from '../load';
import { batches, catchUp, p95Of, sendBatches, withServer } from '../server';
import { row, times, whole } from '../table';
import { FLEET_READS } from './fleet';

const LONG_READS = [
  ...['availability', 'availability?tz=Asia/Kathmandu', 'review', 'review?tz=Asia/Kathmandu&by=workspace'],
  ...['recovery', 'recovery/curve', 'failures', 'workspaces'],
];
const ROUNDS = 3;
/** Or the outages of the past would be refused as too old. */
const KEEP_SIGNALS = { env: { ROLLCALL_HEARTBEAT_DAYS: '90' } };

async function readAll(server: Rollcall): Promise<Map<string, number>> {
  const waits = new Map<string, number>();
  for (const path of FLEET_READS) waits.set(path, await p95Of(server, path));
  await catchUp(server);
  for (const path of LONG_READS) {
    const range = `${path.includes('?') ? '&' : '?'}from=${Date.now() - 90 * DAY}`;
    waits.set(`${path}, 90 days`, await p95Of(server, path + range));
  }
  return waits;
}

/** Alternating, since a shared machine's speed drifts. */
async function compareBatches(full: Rollcall, empty: Rollcall, events: number): Promise<void> {
  await sendBatches(empty, AGENTS, heartbeat);
  const rounds: [number, number][] = [];
  while (rounds.length <= ROUNDS) rounds.push([(await batches(full)).perSecond, (await batches(empty)).perSecond]);
  const warm = rounds.slice(1);
  const [after, before] = [median(warm.map(([rate]) => rate)), median(warm.map(([, rate]) => rate))];
  row(
    `batches after ${whole(events)} events`,
    `${whole(after)} a second`,
    `${times(after, before)} the rate when empty`,
  );
}

export async function benchHistory(postgresUrl: string, { events }: { events: number }): Promise<void> {
  const withFilled = async <Value>(count: number, use: (server: Rollcall) => Promise<Value>): Promise<Value> =>
    withServer(
      await createDatabase(postgresUrl),
      (server) => fill(server, count).then(() => use(server)),
      KEEP_SIGNALS,
    );

  const tenth = await withFilled(events / 10, readAll);
  await withFilled(events, async (full) => {
    for (const [work, wait] of await readAll(full)) {
      const few = tenth.get(work) ?? Number.NaN;
      row(
        `GET ${work}, ${whole(events)} events`,
        `p95 ${whole(wait)} ms`,
        `${times(wait, few)} the ${whole(few)} ms of a tenth`,
      );
    }
    await withServer(await createDatabase(postgresUrl), (empty) => compareBatches(full, empty, events));
  });
}
