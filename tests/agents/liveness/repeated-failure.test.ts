import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { at, beat, reconnect, refused } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

describeDb('heartbeats that keep failing alike', (context) => {
  /** An agent that has failed since 30 s, with every job up to date at 180 s. */
  async function failing() {
    const rig = await openRig(context.db);
    const hook = await rig.hook();
    await rig.step(0, beat(0));
    for (let seconds = 30; seconds <= 180; seconds += 30) await rig.step(seconds, beat(seconds, refused));
    await rig.fleet.rollUp();
    const work = async () => {
      const [found] = await rows(
        context.db,
        sql`select recount_at is not null as recount, exists (select from agent_checks where agent = id and due_at = 0) as check,
              (select xmin::text from outages where agent = id) as outage from agents where env = ${rig.env}`,
      );
      return found;
    };
    return { ...rig, hook, work, before: await work() };
  }

  test('leave no work for any job, and the outage still counts and pages', async () => {
    const { fleet, hook, work, before } = await failing();
    await fleet.runUntil(210);
    await fleet.send(beat(210, refused));
    expect(await work()).toEqual({ recount: false, check: false, outage: before.outage });
    expect(hook.reasons()).toEqual(['opened']);
    expect(await fleet.agent()).toMatchObject({ state: 'stuck', last_reported_at: at(210) });
    expect((await fleet.availability({ from: at(0), to: at(210) })).totals).toMatchObject({ down_ms: 180_000 });
  });

  test.each([
    ['another status', 210, beat(210, { ...refused, http_status: 401 })],
    ['another release', 210, beat(210, { ...refused, release: '2' })],
    ['another label', 210, beat(210, { ...refused, labels: { ring: 'late' } })],
    ['a reconnect', 210, reconnect(210, 'gave_up', { http_status: 503, reason: 'heartbeat_failed' })],
    ['a long pause', 210, beat(210, { ...refused, no_progress_ms: 700_000 })],
    ['one from before the last', 210, beat(170, refused)],
    ['one that arrives after the agent went silent', 275, beat(260, refused)],
  ])('%s is no repeat', async (_, seconds, event) => {
    const { fleet, work, before } = await failing();
    await fleet.runUntil(seconds);
    await fleet.send(event);
    const { outage, ...asked } = await work();
    expect(asked).toEqual({ recount: true, check: true });
    expect(outage).not.toBe(before.outage);
    expect(await fleet.outages()).toMatchObject([{ started_at: at(30), ending: 'open' }]);
  });
});
