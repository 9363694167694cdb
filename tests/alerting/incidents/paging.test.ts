import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { saveRefusals } from '@/lib/agents/liveness/refusals';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { readIncident } from '@/lib/alerting/incidents/read-incident';
import { acknowledgeIncident } from '@/lib/alerting/incidents/respond';
import { wordsOf } from '@/lib/alerting/notifications/channels/text';
import { changeChannel } from '@/lib/alerting/notifications/manage-channels';
import { closeIncident } from '@/lib/alerting/rules/close-incident';
import { DEFAULT_RULES } from '@/lib/alerting/rules/replies';
import { setThresholds } from '@/lib/alerting/rules/thresholds';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { answerWith, comeBack, giveUp, openRig } from '@/tests/alerting/notifications/rig';
import { times } from '@/tests/alerting/rules/rig';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, operation, refused } from '@/tests/support/fleet';

const [a, b] = [{ workspace_id: 'team-a' }, { workspace_id: 'team-b' }];
const [overloaded, unauthorized] = [{ http_status: 429 }, { http_status: 401 }];
const stop = { stopping: true };
const crash = { stopping: true, exit_code: 1 };
const last = (hook) => hook.bodies().at(-1).data;
const causes = ({ incident }) => incident.causes.map(({ cause }) => cause);

describeDb('paging when two things happen at once', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  let hook: Awaited<ReturnType<typeof rig.hook>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
    hook = await rig.hook({ environment: rig.env });
  });
  const incidents = async () => (await listIncidents(context.db, rig.env, incidentsQuery.parse({}))).incidents;
  const detail = async () => readIncident(context.db, rig.env, (await incidents())[0].id, rig.fleet.now());
  const acknowledge = async () =>
    acknowledgeIncident(context.db, { env: rig.env, id: (await incidents())[0].id, by: 'Ada', now: rig.fleet.now() });
  /** A step in which the alert rules look too. */
  async function look(seconds, ...events) {
    await rig.fleet.runUntil(seconds);
    await rig.fleet.send(events.flat());
    await rig.fleet.senders();
    await trackAlerts(context.db, rig.fleet.now());
    await rig.step(seconds);
  }
  async function pagerDuty(fields = {}) {
    const receiver = await rig.hook({ kind: 'pagerduty', routing_key: 'a'.repeat(32), ...fields });
    receiver.answer = answerWith(202);
    return Object.assign(receiver, { actions: () => receiver.bodies().map(({ event_action }) => event_action) });
  }

  test.each([
    ['another agent', [giveUp(70, 'other', unauthorized)]],
    ['the same agent after a minute back', [comeBack(10), giveUp(70, 'scout', unauthorized)]],
  ])('an acknowledgement does not swallow another cause in %s', async (_, events) => {
    await rig.step(0, giveUp(0, 'scout', overloaded));
    await acknowledge();
    await rig.step(70, ...events);
    expect(hook.reasons()).toEqual(['opened', 'opened']);
    expect([causes(last(hook)), last(hook).incident.acknowledged]).toEqual([['401'], null]);
  });

  test('a new cause is told at once, and the earliest stays first', async () => {
    await rig.step(0, giveUp(0, 'first', { http_status: 500 }));
    const more = times(10, (n) => giveUp(5, `a${n}`, { http_status: 401 + (n % 5) }));
    await rig.step(5, ...more, giveUp(5, 'private', { reason: 'cannot open /home/plans' }));
    expect(hook.bodies().map(({ type }) => type)).toEqual(['incident.opened', 'incident.updated']);
    expect(last(hook).new_causes).toEqual(['401', '402', '403', '404', '405', expect.stringMatching(/^other_/)]);
    expect([causes(last(hook))[0], (await detail()).first_reasons[0].http_status]).toEqual(['500', 500]);
  });

  test('acknowledged laptops do not acknowledge a billing pod', async () => {
    const billing = await pagerDuty({ workspaces: ['billing'] });
    await rig.step(0, ...times(6, (n) => beat(0, { agent_id: `laptop${n}` })));
    await rig.step(100);
    await acknowledge();
    await rig.step(110, giveUp(110, 'pod', { workspace_id: 'billing', ...unauthorized }));
    await rig.step(111);
    expect(billing.actions()).toEqual(['trigger']);
    expect((await detail()).evidence).toMatchObject({ others: 6, others_offline: 6 });
  });

  test('a restart resolves nothing until the agents are back, and a stop that lasts says so', async () => {
    await rig.step(0, giveUp(0, 'scout', overloaded));
    await rig.step(10, { ...comeBack(10), ...stop });
    await rig.step(129, giveUp(129, 'scout', { ...overloaded, instance_id: 'b' }));
    await rig.step(140, { ...comeBack(140), ...stop, instance_id: 'b' });
    await rig.step(259);
    expect(hook.reasons()).toEqual(['opened']);
    await rig.step(260);
    expect(last(hook)).toMatchObject({ reason: 'resolved', resolution: 'ended' });
  });

  test('what outlasts a mute pages again, even once acknowledged, and the log says so', async () => {
    const pager = await pagerDuty();
    await rig.step(0, giveUp(0));
    await acknowledge();
    await rig.mute(100, { incident_id: (await incidents())[0].id, note: 'moving racks' });
    await rig.step(1);
    expect(await incidents()).toMatchObject([{ muted: true, muted_count: 1 }]);
    await rig.step(2, giveUp(2, 'other', unauthorized));
    expect(last(hook)).toMatchObject({ reason: 'opened', incident: { size: 1 } });
    await rig.step(100);
    expect(last(hook)).toMatchObject({ reason: 'unmuted', incident: { acknowledged: null, muted: false } });
    expect(pager.actions()).toEqual(['trigger', 'acknowledge', 'trigger', 'resolve', 'trigger']);
    const { log } = await readIncident(context.db, rig.env, last(hook).incident.id, rig.fleet.now());
    expect(log.slice(2)).toMatchObject([{ kind: 'muted', by: 'Ada', text: 'moving racks' }, { kind: 'unmuted' }]);
  });

  test('muted agents are in no message, and clear no acknowledgement', async () => {
    await rig.mute(1000, a);
    await rig.step(0, ...times(10, (n) => giveUp(0, `a${n}`, { ...a, ...unauthorized, release: 'old' })));
    await rig.step(10, giveUp(10, 'b0', b));
    expect(last(hook).incident).toMatchObject({ title: 'b0 went offline in team-b', size: 1, population: 1 });
    expect(JSON.stringify(hook.bodies())).not.toMatch(/team-a|401|"old"/);
    expect(await rig.notice('b0', rig.env, 'team-b')).toMatchObject({ verdict: 'told' });
    expect(await rig.notice('a0', rig.env, 'team-a')).toMatchObject({ verdict: 'muted' });
  });

  test('muted agents do not count towards a doubling', async () => {
    await rig.step(0, giveUp(0, 'b0', b), giveUp(0, 'a', a));
    await acknowledge();
    await rig.mute(1000, a);
    await rig.step(10, ...times(10, (n) => giveUp(10, `a${n}`, a)));
    expect(await incidents()).toMatchObject([{ size: 12, round: 1, acknowledged: { by: 'Ada' } }]);
    expect(hook.reasons()).toEqual(['opened']);
  });

  test('a channel hears its own part and its end, and a late page goes by that end', async () => {
    const own = await rig.hook({ workspaces: ['team-b'] });
    own.answer = answerWith(503);
    await rig.step(0, giveUp(0, 'a0', a), giveUp(0, 'b0', b));
    await rig.step(130, { ...comeBack(10, 'b0'), ...b });
    own.answer = answerWith(200);
    await rig.step(200);
    const [late, end] = own.bodies().slice(-2);
    expect(late.data).toMatchObject({ reason: 'opened', already_resolved_at: at(130), incident: { size: 1 } });
    expect(end.data).toMatchObject({ resolution: 'recovered', incident: { status: 'resolved' } });
    expect(JSON.stringify(own.bodies())).not.toContain('team-a');
    expect(await incidents()).toMatchObject([{ status: 'open' }]);
  });

  test.each([
    ['crash_loop', times(10, (n) => beat(n * 20 - 180, { instance_id: `p${n}` }))],
    ['intermittent', beats(-300, 0).map((one, n) => (n % 2 ? { ...one, ...refused } : one))],
    ['flapping', beats(-360, 0).map((one, n) => (n % 3 ? { ...one, ...refused } : one))],
  ])('%s pages, and resolves once the flag is gone', async (cause, events) => {
    await rig.step(0, ...events);
    expect([causes(last(hook)), last(hook).incident.title]).toEqual([[cause], 'scout kept failing in ws']);
    await rig.step(1800, ...beats(30, 1800, { instance_id: events.at(-1).instance_id }));
    expect(last(hook).resolution).toBe('recovered');
  });

  test('when Rollcall refuses events, that pages, and the agents do not', async () => {
    await rig.step(0, beat(0));
    await rig.fleet.senders();
    const refuse = (seconds) => saveRefusals(context.db, [['key', Date.parse(at(seconds))]]);
    // The key of every other test's fleet too.
    await context.db.execute(sql`delete from senders where env <> ${rig.env}`);
    for (const seconds of [30, 60, 90, 120, 150]) {
      await refuse(seconds);
      await look(seconds);
      expect(hook.requests).toHaveLength(seconds < 90 ? 0 : 1);
    }
    await look(270, beats(180, 270));
    await context.db.execute(sql`delete from refusals`);
    expect(hook.bodies().map(({ data }) => `${data.incident.kind} ${data.reason}`)).toEqual([
      'overload opened',
      'overload resolved',
    ]);
  });

  const faults = (count, seconds, fields = {}) =>
    times(count, (n) => operation(seconds - n / 100, 'error', { error_overloaded: true, ...fields }));
  const successes = (count, seconds) => times(count, (n) => operation(seconds - n / 100, 'success'));

  test.each([
    [
      { resolution: 'closed', closed_by: 'Ada' },
      (id) => closeIncident(context.db, rig.env, id, 'Ada', rig.fleet.now()),
    ],
    [
      { resolution: 'rule_changed' },
      () => setThresholds(context.db, rig.env, { operations: { ...DEFAULT_RULES.operations, percent: 99 } }, 'Ada', 0),
    ],
  ])('while operations still fail, the end says %j', async (expected, end) => {
    await look(0, faults(18, 0));
    await look(10, faults(9, 10), successes(3, 9));
    expect((await incidents())[0].summary).toMatch(
      /^Latest 5 min: 27 of 30 operations failed\. When this alert fired, 18 of 18/,
    );
    await end(last(hook).incident.id);
    await look(20);
    expect(last(hook)).toMatchObject({ reason: 'resolved', ...expected });
  });

  test('a burst of one defect is one page for each channel, until other failures join it', async () => {
    const only = (line) => rig.hook({ environment: rig.env, kinds: [line] });
    const [chat, pager] = [await only('Defect'), await only('agents, operations')];
    const kinds = (one) => one.bodies().map(({ data }) => data.incident.kind);
    await look(0, faults(20, 0, { error_overloaded: false, error_type: 'TypeError' }));
    expect([hook, chat, pager].map(kinds)).toEqual([['defect'], ['defect'], ['operations']]);
    await look(10, faults(20, 10));
    expect(kinds(hook)).toEqual(['defect', 'operations']);
  });

  test('an acknowledged defect that reaches another workspace pages there', async () => {
    const bug = (seconds, place) => operation(seconds, 'error', { error_type: 'TypeError', ...place });
    await look(0, bug(0, a));
    await acknowledge();
    await look(10, bug(10, b));
    expect(hook.bodies().map(({ data }) => data.incident.workspace_id)).toEqual(['team-a', 'team-b']);
  });

  test('an agent that changes owner moves, and the two incidents are linked', async () => {
    await rig.step(0, comeBack(-1));
    await rig.fleet.group({ owner: 'search' });
    const [search, billing] = [await rig.hook({ owners: [' Search '] }), await rig.hook({ owners: ['docs, billing'] })];
    expect([search.channel.owners, billing.channel.warnings[0]]).toEqual([
      ['search'],
      'Rollcall has no owner “docs” or “billing”.',
    ]);
    await expect(rig.hook({ owners: ['search'], kinds: ['defect'] })).rejects.toThrow(/never get one/);
    await rig.step(0, giveUp(0));
    await rig.fleet.group({ owner: 'billing' });
    await rig.step(1);
    expect(last(search)).toMatchObject({
      resolution: 'ended',
      incident: { summary: expect.stringContaining('another owner') },
    });
    expect(last(billing).incident).toMatchObject({ owner: 'billing', linked: [last(search).incident.id] });
  });

  test('400 agents are one page, which names those that hold an unknown commit', async () => {
    const doubt = operation(0, 'error', { agent_id: 'a7', operation_id: 'op', commit_state: 'unknown' });
    await rig.step(0, doubt, ...times(400, (n) => giveUp(0, `a${n}`, overloaded)));
    await rig.step(60);
    const [{ data }, ...more] = hook.bodies();
    expect([data.incident.size, more]).toEqual([400, []]);
    expect(data.incident.unsettled).toMatchObject({
      count: 1,
      agents: [{ path: '/agent?workspace_id=ws&agent_id=a7' }],
    });
    expect(wordsOf(data).lines.slice(-2)).toEqual([
      'Before a restart, check the unknown commits of a7.',
      `${data.url}#before-a-restart`,
    ]);
  });

  test('an agent whose reports always come late pages when they stop, and its crash can heal', async () => {
    const late = (seconds, fields = {}) => rig.step(seconds, beat(seconds - 1000, fields));
    for (const seconds of [0, 30, 60, 90]) await late(seconds);
    await late(120, crash);
    for (let seconds = 150; seconds <= 300; seconds += 30) await late(seconds, { instance_id: 'b' });
    expect(hook.reasons()).toEqual(['opened', 'resolved']);
    await rig.fleet.downUntil(1300);
    await rig.step(1380);
    expect(hook.reasons()).toHaveLength(2);
    await rig.step(1391);
    expect([last(hook).reason, causes(last(hook))]).toEqual(['opened', ['silent']]);
  });

  test('an agent whose reports come in batches pages once, and resolves when they come in time', async () => {
    await rig.step(0, beat(0));
    for (const seconds of [300, 600]) {
      await rig.step(seconds - 100);
      await rig.step(seconds, ...beats(seconds - 270, seconds));
    }
    await rig.step(690, ...beats(630, 690));
    expect(hook.reasons().filter((reason) => reason !== 'changed')).toEqual(['opened']);
    await rig.step(720, beat(720));
    expect(last(hook).resolution).toBe('recovered');
  });

  test('a pool that lacks more members than are muted pages', async () => {
    await rig.fleet.group({ min_online: 5, grace_s: 60 });
    await rig.mute(500, { agent_id: 'scout' });
    await look(0, comeBack(0, 'well'), giveUp(0));
    await look(100);
    expect(causes(last(hook))).toEqual(['short']);
  });

  test('a channel that is pointed at another workspace hears of its agents, though they are as many', async () => {
    const own = await rig.hook({ workspaces: ['team-a'] });
    await rig.step(0, giveUp(0, 'a0', a), giveUp(0, 'b0', b));
    await changeChannel(rig.call(), own.channel.id, { workspaces: ['team-b'] });
    await rig.step(300);
    expect(last(own).incident.title).toBe('b0 went offline in team-b');
  });

  test('a short pool and its stuck members are one incident, which follows their mutes', async () => {
    await rig.fleet.group({ min_online: 2, grace_s: 400 });
    await rig.mute(500, { label: { name: 'rack', value: '1' } });
    await look(0, comeBack(0, 'well'), giveUp(0, 'stuck', { labels: { rack: '1' } }));
    await look(410);
    expect([hook.requests, await incidents()]).toMatchObject([[], [{ muted: true }]]);
    await look(420, giveUp(420, 'well'));
    await look(430);
    expect(hook.reasons()).toEqual(['opened']);
    expect([causes(last(hook)), (await incidents()).length]).toEqual([['short', 'stuck'], 1]);
  });

  test('the stop of a short run does not end the incident of a hung one', async () => {
    await rig.fleet.group({ schedule: { cron: '*/10 * * * *', tz: 'UTC', max_run_s: 300 } });
    const slow = { interval_ms: 200_000 };
    await rig.step(500, ...[100, 300, 500].map((seconds) => beat(seconds, slow)));
    await rig.step(510, beat(510, { ...slow, ...stop, instance_id: 'b' }));
    await rig.step(690);
    await rig.step(700, beat(700, slow));
    expect(hook.reasons()).toEqual(['opened']);
  });

  test('a new PagerDuty key ends the alert under the old one, and pages under the new', async () => {
    const pager = await pagerDuty();
    await rig.step(0, giveUp(0));
    await changeChannel(rig.call(), pager.channel.id, { routing_key: 'b'.repeat(32) });
    await rig.step(1);
    await rig.step(200, comeBack(10));
    const events = pager.bodies().map(({ routing_key, event_action }) => `${routing_key[0]} ${event_action}`);
    expect(events.sort()).toEqual(['a resolve', 'a trigger', 'b resolve', 'b trigger']);
  });
});
