import { sql } from 'drizzle-orm';
import { beforeEach, expect, test, vi } from 'vitest';
import { concurrentCommits } from '@/db/drivers';
import { prepare } from '@/lib/ingest/prepare/prepare';
import { storeEntries } from '@/lib/ingest/store/store-entries';
import { describeOnBoth } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, refused } from '@/tests/support/fleet';
import { untilBlocked } from '@/tests/support/locks';
import { rows } from '@/tests/support/rows';

describeOnBoth('the fast path for heartbeats', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
    await fleet.send(beat(0));
  });

  async function transactionsOf(work: () => Promise<unknown>) {
    const spy = vi.spyOn(context.db, 'transaction');
    await work();
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  }

  test('heartbeats that say nothing new take no transaction, on any replica, with or without a time', async () => {
    await fleet.runUntil(30);
    expect(await transactionsOf(() => fleet.send(beat(10)))).toBe(0);
    const other = fleet.replica();
    await other(beat(20));
    expect(await transactionsOf(() => other(beat(25)))).toBe(0);
    for (const [index, fields] of [{ time: null }, { time: null, id: 1 }, { time: at(36), id: 2 }].entries()) {
      await fleet.runUntil(31 + index);
      expect(await transactionsOf(() => other(beat(0, fields)))).toBe(0);
    }
    await fleet.runUntil(40);
    expect(await other([beat(0, { time: null, id: 1 })])).toMatchObject({ duplicates: 1 });
    expect(await other([beat(36, { id: 2 })])).toMatchObject({ duplicates: 1 });
    expect(await transactionsOf(() => other(beat(40, { release: '2' })))).toBe(1);
    expect(await fleet.events()).toHaveLength(8);
  });

  test('a heartbeat that was on time but comes after the silence was noted takes the outage back', async () => {
    await fleet.runUntil(100);
    expect(await fleet.outages()).toHaveLength(1);
    await fleet.send(beat(85));
    expect(await fleet.outages()).toEqual([]);
  });

  test('a heartbeat that was stored at another time counts once', async () => {
    await fleet.runUntil(60);
    const events = [beat(50, { id: 1 })];
    await fleet.send({ sent_at: at(100), events });
    expect(await fleet.send(events)).toMatchObject({ accepted: 0, duplicates: 1 });
  });

  test('it also counts once if that earlier try is still being committed', async ({ skip }) => {
    skip(concurrentCommits(context.db) === 1);
    await fleet.runUntil(60);
    const sent = beat(50, { id: 1 });
    const arrival = { env: fleet.env, keyId: 'key', time: fleet.now(), retention: fleet.settings };
    const { entries } = await prepare([{ sent, sentAt: at(70) }], arrival);
    const { receipt } = await context.db.transaction(async (tx) => {
      await storeEntries(tx, entries, fleet);
      const receipt = fleet.send(sent);
      await untilBlocked(context.db);
      return { receipt };
    });
    expect(await receipt).toMatchObject({ accepted: 0, duplicates: 1 });
  });

  test('a heartbeat is never taken for that of an agent which has since been given its id', async () => {
    await fleet.runUntil(60);
    await context.db.execute(
      sql`update agents set agent_id = 'gone', fast_path_profile = null where env = ${fleet.env}`,
    );
    await fleet.replica()(beat(10, { agent_id: 'gone' }));
    await fleet.send(beat(50));
    const { agents } = await fleet.agents();
    expect(Object.fromEntries(agents.map((agent) => [agent.agent_id, agent.last_reported_at]))).toEqual({
      gone: at(10),
      scout: at(50),
    });
  });

  test('it keeps checkpoints, from which a late signal is replayed', async () => {
    for (let second = 1; second <= 102; second++) {
      if (second % 50 === 1) await fleet.runUntil(second + 50);
      await fleet.send(beat(second));
    }
    const mine = sql`select through from checkpoints where agent in (select id from agents where env = ${fleet.env})`;
    expect(await rows(context.db, mine)).toEqual([{ through: Date.parse(at(99)) }]);
    await fleet.send([beat(100.2, refused), beat(100.4, refused)]);
    expect(await fleet.outages()).toMatchObject([{ started_at: at(100.2), ended_at: at(101) }]);
  });
});
