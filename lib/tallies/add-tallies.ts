import { sql } from 'drizzle-orm';
import { type Columns, type Db, insertFrom } from '@/db/sql';
import type { Event } from '@/lib/events/event';
import { floorTo } from '@/lib/time';
import { ALL_WORKSPACES, GRAINS } from './grains';

interface Tally {
  env: string;
  grain: number;
  workspace: string;
  start: number;
  release: string;
  tally: string;
  count: number;
}

const TALLY: Columns<Tally> = {
  env: ['text', ({ env }) => env],
  metric: ['text', ({ tally }) => tally.slice(0, tally.indexOf(':'))],
  grain: ['int', ({ grain }) => grain],
  workspace_id: ['text', ({ workspace }) => workspace],
  start: ['bigint', ({ start }) => start],
  release: ['text', ({ release }) => release],
  key: ['text', ({ tally }) => tally.slice(tally.indexOf(':') + 1)],
  count: ['bigint', ({ count }) => count],
};

export async function addTallies(
  tx: Db,
  counted: readonly { env: string; time: number; event: Event; tallies: readonly string[] }[],
): Promise<void> {
  const sums = new Map<string, Tally>();
  for (const { env, time, event, tallies } of counted) {
    const release = event.release ?? '';
    for (const tally of tallies) {
      const workspaces = tally.startsWith('named:') ? [event.workspace_id] : [event.workspace_id, ALL_WORKSPACES];
      for (const grain of GRAINS) {
        for (const workspace of workspaces) {
          const start = floorTo(time, grain);
          const key = `${env}\0${grain}\0${workspace}\0${start}\0${release}\0${tally}`;
          const known = sums.get(key);
          if (known) known.count += 1;
          else sums.set(key, { env, grain, workspace, start, release, tally, count: 1 });
        }
      }
    }
  }
  if (sums.size === 0) return;
  // In one order, so that replicas that add to the same rows do not deadlock.
  const ordered = [...sums].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tally]) => tally);
  await tx.execute(sql`${insertFrom('tallies', ordered, TALLY)}
    on conflict on constraint tallies_key do update set count = tallies.count + excluded.count`);
}
