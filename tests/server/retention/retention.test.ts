import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { identities } from '@/db/schema/events';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { createChannel } from '@/lib/alerting/notifications/manage-channels';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { contentsOf, fillEveryTable } from '@/tests/server/backup/contents';
import { describeDb, describeOnBoth } from '@/tests/support/databases';
import { at, beat, openFleet, reconnect, retry } from '@/tests/support/fleet';
import { testSettings } from '@/tests/support/settings';

const DAY = 86_400;

describeOnBoth('retention', (context) => {
  test('drops raw events when they are due, and changes no rate, agent or open outage', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([beat(-500), reconnect(-490, 'failed'), beat(-480), retry(-10, true), retry(-9, false)]);
    const day = { from: at(-DAY / 2), to: at(DAY / 2) };
    const age = async (days: number) => {
      await fleet.runUntil(days * DAY);
      await applyRetention(context.db, fleet.settings, fleet.now());
    };

    await age(6);
    const { totals } = await fleet.recovery(day);
    expect(await fleet.events(day)).toHaveLength(5);
    await age(9);
    expect(await fleet.events(day)).toHaveLength(3);
    await age(92);
    expect(await fleet.events(day)).toEqual([]);
    expect((await fleet.recovery(day)).totals).toEqual(totals);
    await age(402);
    expect(await fleet.outages(day)).toMatchObject([{ ending: 'open' }]);
    expect(await fleet.agent()).toMatchObject({ state: 'silent', since: at(-450) });
  });

  test('in the end leaves only what people set up, and what is still open or names an agent or release', async () => {
    const fleet = await fillEveryTable(await context.open());
    // The sample rules are no JSON, and the sample channel is a deleted one.
    await fleet.db.execute(sql`update thresholds set rules = '{}'`);
    await createChannel(
      { db: fleet.db, settings: testSettings(), now: fleet.now() },
      { kind: 'slack', url: 'https://example.com/hook' },
    );
    await fleet.runUntil(410 * DAY);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    const { tables } = await contentsOf(fleet.db);
    // Their own jobs empty these.
    const queues = ['agent_checks', 'group_moves'];
    expect(tables.channels).toHaveLength(1);
    expect(
      Object.keys(tables)
        .filter((name) => tables[name].length > 0)
        .sort(),
    ).toEqual(
      [
        ...['accounts', 'channels', 'groups', 'key_check', 'keys', 'report_destination', 'thresholds', 'users'],
        ...['repeating_mutes', 'horizons', 'observation', 'rollcall_migrations', 'sweep'],
        ...[
          'agents',
          'agent_records',
          'checkpoints',
          'outages',
          'outage_days',
          'pool_rollups',
          'raw_outages',
          'releases',
        ],
        ...queues,
      ].sort(),
    );
    await fleet.applyGroups();
    await trackIncidents(fleet.db, fleet.now());
    for (const queue of queues) expect(await fleet.db.$count(sql.raw(queue)), queue).toBe(0);
    expect(tables.releases.map((row) => JSON.parse(row).release)).toEqual(['1.0.0']);
    expect(tables.checkpoints.length).toBeLessThanOrEqual(tables.agents.length);
  });
});

describeDb('retention', (context) => {
  test('steps that fail are named, and the steps after them still run', async () => {
    const fleet = await openFleet(await context.open());
    await fleet.send([beat(-1), retry(-1, true)]);
    await fleet.db.execute(sql`alter table profiles rename to broken; alter table mutes drop column ends_at`);
    const rollups = () => fleet.db.$count(sql`rollups`);
    expect(await rollups()).toBeGreaterThan(0);
    await expect(applyRetention(fleet.db, fleet.settings, fleet.now() + 420 * DAY * 1000)).rejects.toThrow(
      /for profiles \(.*does not exist\), .*mutes \(.*ends_at/,
    );
    expect(await rollups()).toBe(0);
  });

  test('an identity is kept as long as its event could be sent again, and no longer', async () => {
    const fleet = await openFleet(await context.open());
    await fleet.send(beat(9000 * DAY, { agent_id: 'years ahead' }));
    await fleet.send([beat(2, { id: 'ahead' }), retry(0, true), retry(0, true, { id: 'untimed', time: null })]);
    const keptAfter = async (days: number) => {
      await fleet.runUntil(days * DAY);
      await applyRetention(fleet.db, fleet.settings, fleet.now());
      return fleet.db.$count(identities);
    };
    expect([await keptAfter(0.9), await keptAfter(7), await keptAfter(9), await keptAfter(92)]).toEqual([4, 3, 1, 0]);
  });

  test('a late signal replays correctly after the days before it are gone', async () => {
    const fleet = await openFleet(await context.open());
    const daily = { interval_ms: DAY * 1000 };
    await fleet.send([beat(-20, daily), reconnect(-10, 'failed'), beat(-5), reconnect(0, 'gave_up')]);
    await fleet.runUntil(6 * DAY);
    await fleet.send([2, 4, 6].map((days) => beat(days * DAY, { ok: false })));
    await fleet.runUntil(8 * DAY);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    await fleet.send(beat(1.5 * DAY));
    expect(await fleet.outages({ from: at(-DAY) })).toMatchObject([
      { started_at: at(2 * DAY), ending: 'open' },
      { started_at: at(0), ended_at: at(1.5 * DAY), gave_up: true },
      { started_at: at(-10), ending: 'recovered' },
    ]);
  });

  test('a retirement can be undone after its signals are gone', async () => {
    const fleet = await openFleet(await context.open());
    await fleet.send([beat(-20), reconnect(-10, 'gave_up')]);
    await fleet.retire();
    await fleet.runUntil(30 * DAY);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    await fleet.restore();
    expect(await fleet.agent()).toMatchObject({ state: 'silent', flags: ['gave_up'] });
    expect(await fleet.outages({ from: at(-DAY) })).toMatchObject([{ started_at: at(-10), ending: 'open' }]);
  });
});
