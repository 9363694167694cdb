import { beforeEach, expect, test } from 'vitest';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, reconnect, refused } from '@/tests/support/fleet';

const crash = { stopping: true, exit_code: 1 };
const stop = { stopping: true };

describeDb('who is paged', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  let hook: Awaited<ReturnType<typeof rig.hook>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
    hook = await rig.hook({ environment: rig.env });
  });
  const state = async () => (await rig.fleet.agent()).state;

  test.each([
    ['a crash that is the only heartbeat', [beat(-200, crash)], ['opened']],
    ['a crash after a clean run', [beat(-900, stop), beat(-200, { ...crash, instance_id: 'b' })], ['opened']],
    ['giving up', [beat(-230), reconnect(-200, 'gave_up')], ['opened']],
    ['a crash of last night', [beat(-40_000, crash)], []],
    ['a crash that it came back from', [beat(-300, crash), beat(-200, { instance_id: 'b' })], []],
  ])('reported late: %s', async (_, events, told) => {
    await rig.step(0, ...events);
    expect(hook.reasons()).toEqual(told);
  });

  const next = { instance_id: 'b' };
  test.each([
    ['an exit with code 1', [beat(0, crash)], 'failed', ['opened']],
    ['a hang', beats(0, 150, { no_progress_ms: 1_200_000 }), 'stalled', ['opened']],
    ['a heartbeat in flight after a stop', [beat(0, stop), beat(1)], 'stopped', []],
    ['a deploy with an overlap', [...beats(0, 150, next), beat(1), beat(31, stop)], 'online', []],
    ['a deploy whose old process exits badly', [...beats(0, 150, next), beat(5, crash)], 'online', []],
    ['a generation that starts again', beats(0, 240, { ...refused, generation: 1 }), 'stuck', ['opened']],
  ])('as it happens: %s', async (_, events, expected, told) => {
    await rig.step(0, beat(-30, { generation: 7 }));
    const last = Math.max(150, events.length * 30 - 30);
    for (let time = 30; time <= last; time += 30)
      await rig.step(time, ...events.filter((event) => event.time <= at(time)));
    expect([await state(), hook.reasons()]).toEqual([expected, told]);
  });

  test('a retired agent that is started again and refused pages', async () => {
    await rig.step(0, beat(0));
    await rig.fleet.retire();
    await rig.step(1000, ...beats(850, 1000, { ...refused, ...next }));
    expect([await state(), hook.reasons()]).toEqual(['stuck', ['opened']]);
  });

  test('a due run has its whole grace after Rollcall’s downtime, and then pages', async () => {
    await rig.fleet.group({ schedule: { cron: '0 * * * *', tz: 'UTC' } });
    await rig.step(3500, beat(5, stop));
    await rig.fleet.downUntil(4500);
    await rig.step(4790);
    expect([await state(), hook.reasons()]).toEqual(['stopped', []]);
    await rig.step(4801);
    expect([await state(), hook.reasons()]).toEqual(['missing', ['opened']]);
    await rig.step(4810, beat(3605, { ...stop, ...next }));
    expect([await state(), hook.reasons()]).toEqual(['stopped', ['opened', 'resolved']]);
  });

  test('a crash comes through a pipeline that is always hours behind', async () => {
    for (const time of [0, 30, 60, 90]) await rig.step(time, beat(time - 20_000));
    expect(hook.reasons()).toEqual([]);
    await rig.step(120, beat(120 - 20_000, crash));
    expect(hook.reasons()).toEqual(['opened']);
  });

  test('an agent starts and is killed while Rollcall is down', async () => {
    await rig.step(0, beat(0, stop));
    await rig.fleet.downUntil(900);
    await rig.step(905, ...beats(100, 400, { instance_id: 'b' }));
    expect(hook.reasons()).toEqual([]);
    await rig.step(1000);
    expect([await state(), hook.reasons()]).toEqual(['silent', ['opened']]);
  });

  test('a hung run stays stalled while the next one runs beside it, until it is gone', async () => {
    await rig.fleet.group({ schedule: { cron: '*/10 * * * *', tz: 'UTC', max_run_s: 300 } });
    await rig.step(590, ...beats(20, 590));
    for (const time of [600, 630]) {
      await rig.step(time, beat(time, { instance_id: 'b' }));
      expect(await state()).toBe('stalled');
      await rig.step(time + 20, beat(time + 20));
    }
    expect(hook.reasons()).toEqual(['opened']);
    for (const time of [660, 690, 720, 750]) await rig.step(time, beat(time, { instance_id: 'b' }));
    expect(await state()).toBe('online');
  });

  test('the stop of a short run does not restart the clock of a hung one', async () => {
    await rig.fleet.group({ schedule: { cron: '*/10 * * * *', tz: 'UTC', max_run_s: 300 } });
    await rig.step(620, ...beats(20, 620), beat(600, { ...stop, instance_id: 'b' }));
    expect([await state(), hook.reasons()]).toEqual(['stalled', ['opened']]);
  });

  test('a pool whose members are stalled and stuck is short, across Rollcall’s downtime', async () => {
    await rig.fleet.group({ min_online: 1, grace_s: 120 });
    const both = (time) => [
      beat(time, { no_progress_ms: 600_000 + time * 1000 }),
      beat(time, { ...refused, agent_id: 'other' }),
    ];
    for (const time of [0, 30, 60]) await rig.step(time, ...both(time));
    await rig.fleet.downUntil(600);
    for (const time of [600, 630]) await rig.step(time, ...both(time));
    expect((await rig.fleet.groups())[0].status).toBe('ok');
    await rig.step(665, ...both(665));
    await trackAlerts(context.db, rig.fleet.now());
    await rig.step(666);
    expect((await rig.fleet.groups())[0].status).toBe('short');
    expect(JSON.stringify(hook.bodies())).toContain('too few agents online');
  });

  test('a pool stays short when its stalled member is killed', async () => {
    await rig.fleet.group({ min_online: 1, grace_s: 120 });
    await rig.fleet.observeUntil(300);
    await rig.fleet.send([...beats(0, 270), beat(300, { no_progress_ms: 900_000 })]);
    await rig.fleet.observeUntil(400);
    expect([await state(), (await rig.fleet.groups())[0].status]).toEqual(['away', 'short']);
  });

  test('an open incident follows its agent’s group as that is saved, changed and removed', async () => {
    await rig.step(0, beat(0));
    await rig.step(100);
    const seen = [];
    for (const [index, fields] of [
      { may_sleep: true },
      { retire_after_s: 60, expect: ['scout'] },
      { retire_after_s: 60 },
      undefined,
    ].entries()) {
      await (fields ? rig.fleet.group(fields) : rig.fleet.ungroup());
      await rig.step(110 + index);
      seen.push([await state(), hook.reasons().at(-1), (await rig.fleet.outages()).map(({ ending }) => ending)]);
    }
    expect(seen).toEqual([
      ['away', 'resolved', []],
      ['silent', 'opened', ['open']],
      ['retired', 'resolved', ['stopped']],
      ['silent', 'opened', ['open']],
    ]);
  });
});
