import { eq } from 'drizzle-orm';
import { beforeEach, expect, test, vi } from 'vitest';
import { channels } from '@/db/schema/notifications';
import { deleteChannel } from '@/lib/alerting/notifications/delete-channel';
import { changeChannel, createChannel } from '@/lib/alerting/notifications/manage-channels';
import { listChannels } from '@/lib/alerting/notifications/read-channels';
import { sendTest } from '@/lib/alerting/notifications/send-test';
import { closeIncident } from '@/lib/alerting/rules/close-incident';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { describeDb } from '@/tests/support/databases';
import { at, operation } from '@/tests/support/fleet';
import { startPagerDuty } from '@/tests/support/receivers/pagerduty';
import { forThisTest } from './channels/messages';
import { answerWith, comeBack, giveUp, openRig, startHook } from './rig';

/** With no Date header, so that only the moved clock counts. */
const accept = (response) => Object.assign(response, { sendDate: false }).end();
const lastAlerts = (instance) => instance.bodies().at(-1);

describeDb('alerts that a receiver keeps open', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
  });

  async function openCluster() {
    const peer = await startHook();
    const first = await rig.hook({ kind: 'alertmanager', peer_urls: [peer.url] });
    first.answer = peer.answer = accept;
    return { first, peer, id: first.channel.id };
  }

  test('every Alertmanager gets one alert each minute, under its first labels and outside the log', async () => {
    const { first, peer } = await openCluster();
    async function failIn(workspace_id, seconds) {
      await rig.plan(seconds, operation(seconds, 'error', { error_type: 'TypeError', workspace_id }));
      await trackAlerts(context.db, rig.fleet.now());
      await rig.step(seconds);
    }
    await failIn('ws', 0);
    const [{ labels }] = lastAlerts(first);
    expect(labels.workspace_id).toBe('ws');
    await failIn('second', 10);
    await rig.step(310);
    expect(lastAlerts(first)[0].annotations.summary).toContain('2 workspaces');
    const [logged, sent] = [(await rig.log()).length, peer.requests.length];
    for (const seconds of [369, 370, 371, 430]) await rig.step(seconds);
    expect([(await rig.log()).length, peer.requests.length]).toEqual([logged, sent + 2]);
    expect(lastAlerts(peer)).toMatchObject([{ endsAt: at(430 + 600) }]);

    await closeIncident(context.db, rig.env, Number(labels.incident_id), 'Ada', rig.fleet.now());
    // The end may wait a turn for the resend that is due too.
    for (const seconds of [700, 701]) await rig.step(seconds);
    const ended = peer.requests.length;
    await rig.step(800);
    expect(peer.requests).toHaveLength(ended);
    expect(lastAlerts(peer)[0].endsAt <= at(700)).toBe(true);
    for (const alert of [...first.bodies(), ...peer.bodies()].flat()) expect(alert.labels).toEqual(labels);
  });

  test('one instance is enough for a page but not for a test, and resends that reach none are shown', async () => {
    const { first, peer, id } = await openCluster();
    first.answer = answerWith(503, { 'retry-after': '3600' });
    await rig.step(0, giveUp(0));
    expect(await rig.log()).toMatchObject([
      { status: 'delivered', tries: [{ detail: expect.stringMatching(/1 of 2/) }] },
    ]);
    peer.answer = answerWith(500);
    await rig.step(60);
    expect((await rig.health()).failing).toHaveLength(1);
    peer.answer = accept;
    await rig.step(120);
    expect((await rig.health()).failing).toEqual([]);
    expect(await sendTest(rig.call(), id)).toMatchObject({ ok: false });
    const adding = changeChannel(rig.call(), id, { peer_urls: [`http://localhost:${peer.port}`] });
    await expect(adding).rejects.toThrow('Enter this value again');
  });

  test('the end of an alert waits for a resend that is under way', async () => {
    const hook = await rig.hook({ kind: 'alertmanager' });
    const [one, other] = rig.dispatchers;
    hook.answer = accept;
    await rig.step(0, giveUp(0));
    const held = [];
    hook.answer = (response) => void held.push(response);
    await rig.plan(190);
    await one.dispatch();
    await vi.waitFor(() => expect(held).toHaveLength(1), 60_000);
    hook.answer = accept;
    await rig.plan(200, comeBack(10));
    await other.dispatch().then(other.idle);
    expect((await rig.log())[0]).toMatchObject({ reason: 'resolved', tries: [] });
    accept(held[0]);
    await one.idle();
    await rig.step(201);
    expect(lastAlerts(hook)[0].endsAt <= at(201)).toBe(true);
  });

  test('deleting a channel ends its alerts even through a failure, and keeps who was told but no secret', async () => {
    const { first, id } = await openCluster();
    const pager = await forThisTest(startPagerDuty());
    const made = await createChannel(rig.call(), { kind: 'pagerduty', group_wait_s: 0, ...pager.config });
    await rig.step(0, giveUp(0));
    pager.faults.push({ status: 500 });
    for (const channel of [id, made.id]) await deleteChannel(rig.call(), channel);
    await rig.step(5);
    expect([lastAlerts(first)[0].endsAt, pager.open.size]).toEqual([at(0), 1]);
    await rig.step(100, giveUp(100, 'second'));
    expect([pager.open.size, pager.pages.length, lastAlerts(first)[0].endsAt]).toEqual([0, 1, at(0)]);
    expect((await rig.notice()).summary).toBe('Notified alertmanager (deleted) and pagerduty (deleted).');
    expect(await rig.log()).toHaveLength(4);
    expect(await rig.health()).toMatchObject({ covered: false, failing: [] });
    expect((await listChannels(context.db, rig.call().settings)).channels).toEqual([]);
    expect(await context.db.$count(channels, eq(channels.config, '{}'))).toBe(2);
  });

  test('deleting a channel leaves the alert that its replacement has raised', async () => {
    const pager = await forThisTest(startPagerDuty());
    const add = () => createChannel(rig.call(), { kind: 'pagerduty', group_wait_s: 0, ...pager.config });
    const old = await add();
    await rig.step(0, giveUp(0));
    await deleteChannel(rig.call(), old.id);
    await add();
    await rig.step(1);
    expect([pager.open.size, pager.pages.length]).toEqual([1, 1]);
  });
});
