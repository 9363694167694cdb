import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { acknowledgeIncident } from '@/lib/alerting/incidents/respond';
import { changeChannel } from '@/lib/alerting/notifications/manage-channels';
import { readChannelHealth } from '@/lib/alerting/notifications/read-channels';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { describeDb } from '@/tests/support/databases';
import { at, beat, operation } from '@/tests/support/fleet';
import { comeBack, giveUp, openRig } from './rig';

const HOURS_4 = 4 * 3600;

describeDb('planning messages', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
  });
  const acknowledge = async () => {
    const id = (await rig.notice()).incident_id;
    await acknowledgeIncident(context.db, { env: rig.env, id, by: 'Ada', now: rig.fleet.now() });
  };

  test('the first message waits 30 s to gather, and the last follows it', async () => {
    const hook = await rig.hook({ group_wait_s: undefined, name: 'Ops' });
    await rig.step(0, giveUp(0));
    await rig.step(29, giveUp(29, 'second'));
    expect(hook.requests).toEqual([]);
    expect(await rig.notice()).toMatchObject({ verdict: 'waiting', channels: [{ at: at(30) }] });
    await rig.step(30);
    const [{ data, ...envelope }] = hook.bodies();
    expect(envelope).toEqual({ type: 'incident.opened', timestamp: at(30) });
    expect(data.incident.size).toBe(2);
    expect(data.url).toBe(`http://127.0.0.1:3000/incident?id=${data.incident.id}&env=${rig.env}`);
    await rig.step(40, comeBack(40), comeBack(40, 'second'));
    await rig.step(160);
    await rig.step(1000);
    expect(hook.bodies().map(({ type }) => type)).toEqual(['incident.opened', 'incident.resolved']);
    expect(await rig.notice()).toMatchObject({ verdict: 'told', summary: 'Notified Ops.', channels: [{ at: at(30) }] });
  });

  test('an incident that heals during the wait sends nothing, not even its end', async () => {
    const hook = await rig.hook({ group_wait_s: 30 });
    await rig.step(0, giveUp(0));
    await rig.step(30, comeBack(20));
    await rig.step(200);
    expect(hook.requests).toEqual([]);
    expect(await rig.notice()).toMatchObject({ verdict: 'healed' });
  });

  test('a mute holds the message back until it ends, but never the resolution', async () => {
    const hook = await rig.hook();
    await rig.mute(100, { label: { name: 'ring', value: 'early' } });
    await rig.step(0, giveUp(0, 'scout', { labels: { ring: 'early' } }));
    await rig.step(99);
    expect(hook.requests).toEqual([]);
    expect(await rig.notice()).toMatchObject({
      verdict: 'muted',
      summary: 'Nobody was notified: Ada muted the agent.',
    });
    await rig.step(100);
    await rig.mute(3 * HOURS_4);
    await rig.step(2 * HOURS_4);
    await rig.step(2 * HOURS_4 + 120, comeBack(2 * HOURS_4));
    expect(hook.reasons()).toEqual(['opened', 'resolved']);
  });

  test('a channel hears only of unmuted agents in its scope, and of the end of whatever it heard of', async () => {
    const limits = [{ workspaces: ['ws'] }, { workspaces: ['muted', 'x'] }, { environment: 'staging' }];
    const hooks = await Promise.all([...limits, { environment: rig.env }].map(rig.hook));
    await rig.mute(1000, { workspace_id: 'muted' });
    await rig.step(0, giveUp(0), giveUp(0, 'other', { workspace_id: 'muted' }));
    await changeChannel(rig.call(), hooks[0].channel.id, { environment: 'staging' });
    await rig.step(200, comeBack(10), { ...comeBack(10, 'other'), workspace_id: 'muted' });
    expect(hooks.map((hook) => hook.reasons())).toEqual([['opened', 'resolved'], [], [], ['opened', 'resolved']]);
  });

  test('updates need news and 5 minutes; reminders come every 4 hours until it is acknowledged', async () => {
    const hook = await rig.hook();
    await rig.step(0, giveUp(0));
    await rig.step(299, giveUp(299, 'second'));
    expect(hook.reasons()).toEqual(['opened']);
    for (const seconds of [300, 900, HOURS_4 - 1]) await rig.step(seconds);
    expect(hook.reasons()).toEqual(['opened', 'changed']);
    for (const seconds of [HOURS_4, HOURS_4 + 600, 2 * HOURS_4]) await rig.step(seconds);
    await acknowledge();
    await rig.step(4 * HOURS_4);
    expect(hook.reasons()).toEqual(['opened', 'changed', 'reminder', 'reminder']);
  });

  test('doubling pages again at once, and only a kind that mirrors state hears of acknowledgements', async () => {
    const hook = await rig.hook();
    const mirror = await rig.hook({ kind: 'pagerduty', routing_key: 'a'.repeat(32) });
    mirror.answer = (response) => response.writeHead(202).end('{"status":"success"}');
    await rig.step(0, giveUp(0));
    await acknowledge();
    await rig.step(1);
    await rig.step(2, giveUp(2, 'second'));
    await acknowledge();
    await rig.step(3);
    await rig.step(4);
    expect(hook.reasons()).toEqual(['opened', 'doubled']);
    const mirrored = (await rig.log({ channel: mirror.channel.id })).map(({ reason }) => reason);
    expect(mirrored.reverse()).toEqual(['opened', 'acknowledged', 'doubled', 'acknowledged']);
  });

  test('other kinds of incident are scoped and muted by each workspace that they touch', async () => {
    const limits = [{}, { workspaces: ['ws'] }, { workspaces: ['muted'] }, { workspaces: ['other'] }];
    const hooks = await Promise.all(limits.map(rig.hook));
    await rig.mute(1000, { workspace_id: 'muted' });
    await rig.mute(1000, { workspace_id: 'ws', agent_id: 'scout' });
    const defect = { error_type: 'TypeError', error_message: 'page.blocks is not iterable' };
    await rig.fleet.send(['ws', 'muted'].map((workspace_id) => operation(0, 'error', { ...defect, workspace_id })));
    await trackAlerts(context.db, rig.fleet.now());
    await rig.step(0);
    const heard = hooks.map((hook) => hook.bodies().map(({ data }) => data.incident.kind));
    expect(heard).toEqual([['defect'], ['defect'], [], []]);
  });

  test('the demo tells nobody', async () => {
    const hook = await rig.hook();
    await rig.fleet.send([giveUp(0)]);
    await context.db.execute(sql`update agents set env = 'demo' where env = ${rig.env}`);
    await rig.step(60);
    expect(hook.requests).toEqual([]);
    expect(await rig.notice('scout', 'demo')).toMatchObject({ verdict: 'demo', incident_id: expect.any(Number) });
    expect(await readChannelHealth(context.db, rig.call().settings, 'demo')).toEqual({
      covered: false,
      failing: [],
      uncovered: [],
    });
  });

  test('an agent says why nobody was told', async () => {
    await rig.hook({ workspaces: ['other'] });
    await rig.step(0, giveUp(0), beat(-3600, { agent_id: 'old' }), comeBack(0, 'well'));
    const verdicts = await Promise.all(['scout', 'old', 'well'].map(async (id) => (await rig.notice(id)).verdict));
    expect(verdicts).toEqual(['no_channel', 'imported', 'no_incident']);
    await expect(rig.notice('nobody')).rejects.toMatchObject({ status: 404 });
  });

  test('a decision that cannot be recorded leaves no message, and is made again', async () => {
    const hook = await rig.hook();
    await context.db.execute(sql`alter table notification_states add constraint refuse check (false)`);
    await expect(rig.plan(0, giveUp(0))).rejects.toThrow();
    await context.db.execute(sql`alter table notification_states drop constraint refuse`);
    expect(await rig.log()).toEqual([]);
    await rig.step(1);
    expect(hook.reasons()).toEqual(['opened']);
  });
});
