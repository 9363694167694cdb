import pino from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { latestDue } from '@/lib/alerting/notifications/digest-schedule';
import { changeChannel, createChannel } from '@/lib/alerting/notifications/manage-channels';
import { channelChange, channelRequest } from '@/lib/alerting/notifications/requests';
import { planDigests } from '@/lib/alerting/review/plan-digests';
import { previewDigest, sendDigestNow } from '@/lib/alerting/review/send-digest';
import { periodKey } from '@/lib/analysis/availability/period';
import { iso } from '@/lib/core/time';
import { describeDb } from '@/tests/support/databases';
import { beat, T0 } from '@/tests/support/fleet';
import { startDiscord } from '@/tests/support/receivers/discord';
import { startSlack } from '@/tests/support/receivers/slack';
import { startSmtp } from '@/tests/support/receivers/smtp';
import { startTeams } from '@/tests/support/receivers/teams';
import { forThisTest } from './notifications/channels/messages';
import { answerWith, giveUp, openRig } from './notifications/rig';

const WEEK = 7 * 86_400;
const digest = { day: 'mon', time: '09:00', tz: 'Europe/Berlin' };
/** In seconds from T0, which is a Tuesday. */
const DUE = (Date.parse('2026-03-16T08:00:00Z') - T0) / 1000;
const online = (seconds, agent_id, fields = {}) => beat(seconds, { agent_id, interval_ms: 8 * 86_400_000, ...fields });

test.each([
  ['the clock skips it', 'sun 02:30 Europe/Berlin', '2026-03-29T01:00:00.000Z', '2026-03-16', 167.5],
  ['the clock shows it twice', 'sun 02:30 Europe/Berlin', '2026-10-25T00:30:00.000Z', '2026-10-12', 168],
  ['the week lost an hour', 'mon 09:00 Europe/Berlin', '2026-03-30T07:00:00.000Z', '2026-03-23', 167],
  ['midnight is skipped', 'sun 00:00 America/Santiago', '2026-09-06T04:00:00.000Z', '2026-08-24', 168],
  ['it is still Sunday in UTC', 'mon 00:00 Pacific/Kiritimati', '2027-01-03T10:00:00.000Z', '2026-12-28', 168],
])('a digest is due once when %s', (_, when, due, week, hoursSince) => {
  const [day, time, tz] = when.split(' ');
  const at = (ms) => latestDue({ day, time, tz }, Date.parse(due) + ms);
  for (const ms of [0, 3_600_000, 6 * 86_400_000])
    expect([iso(at(ms).dueAt), periodKey(at(ms).week)]).toEqual([due, week]);
  expect((Date.parse(due) - at(-1).dueAt) / 3_600_000).toBe(hoursSince);
  expect(at(-1).week.to).toBe(at(0).week.from);
});

describeDb('the weekly digest', (context) => {
  async function open() {
    const rig = await openRig(context.db);
    const { fleet, call, dispatchers, env } = rig;
    const log = pino({ level: 'error' });
    const plan = () => Promise.all(dispatchers.map(() => planDigests({ ...call(), now: fleet.now, log })));
    const deliver = () => Promise.all(dispatchers.map((dispatcher) => dispatcher.dispatch().then(dispatcher.idle)));
    return {
      ...{ ...rig, planDigests: plan, deliver },
      /** Two replicas plan and send. */
      async tick(seconds) {
        await fleet.runUntil(seconds);
        await plan();
        await deliver();
      },
      async chat(fields = {}) {
        const hook = await rig.hook({ kind: 'slack', environment: env, digest, ...fields });
        const { id } = hook.channel;
        return Object.assign(hook, {
          weeks: () => hook.requests.map(({ body }) => /week=([\d-]+)/.exec(body)?.[1] ?? 'page'),
          change: (change) => changeChannel(call(), id, channelChange.parse(change)),
          preview: () => previewDigest(call(), id),
        });
      },
    };
  }

  test('each week goes out once, whatever replicas, downtime and changes of schedule do', async () => {
    const { fleet, chat, tick, call } = await open();
    const hook = await chat();
    await tick(DUE - 1);
    expect(hook.weeks()).toEqual([]);
    for (const seconds of [DUE, DUE + 60]) await tick(seconds);
    for (const next of [{ ...digest, day: 'tue' }, null, { ...digest, day: 'fri', tz: 'Pacific/Honolulu' }])
      await hook.change({ digest: next });
    await tick(DUE + WEEK - 60);
    expect(hook.weeks()).toEqual(['2026-03-09']);

    // Moved back to a day that has passed, it does not skip the week.
    await tick(DUE + WEEK + 86_400);
    await hook.change({ digest });
    await tick(DUE + WEEK + 86_460);
    await fleet.downUntil(DUE + 3 * WEEK + 5000);
    await sendDigestNow(call(), hook.channel.id);
    await tick(DUE + 3 * WEEK + 5000);
    expect(hook.weeks()).toEqual(['2026-03-09', '2026-03-16', '2026-03-30', '2026-03-30']);
  });

  test('it outlasts a failing receiver, and a wrong address that is then fixed', async () => {
    const { chat, tick, log } = await open();
    const hook = await chat();
    const works = hook.answer;
    hook.answer = answerWith(503);
    for (const seconds of [DUE, DUE + 7200]) await tick(seconds);
    hook.answer = answerWith(404);
    await tick(DUE + 8000);
    expect(await log()).toMatchObject([{ reason: 'digest', status: 'failed' }]);
    hook.answer = works;
    await hook.change({ url: `${hook.url}/new` });
    for (const seconds of [DUE + 9000, DUE + 10_000]) await tick(seconds);
    expect(await log()).toMatchObject([
      {
        type: 'review.digest',
        status: 'delivered',
        tries: [{ ok: false }, { ok: false }, { ok: false }, { ok: true }],
      },
    ]);
  });

  test('no page waits for one that hangs or is told to pause, and it waits for pages', async () => {
    const { fleet, chat, plan, step, tick, planDigests, dispatchers } = await open();
    const hook = await chat();
    const works = hook.answer;
    const hanging = [];
    hook.answer = (response) => hanging.push(response);
    await fleet.runUntil(DUE);
    await planDigests();
    const [dispatcher] = dispatchers;
    await dispatcher.dispatch();
    await vi.waitUntil(() => hanging.length > 0, 10_000);
    hook.answer = works;
    await plan(DUE + 1, giveUp(DUE + 1, 'a'));
    await dispatcher.dispatch();
    await vi.waitUntil(() => hook.requests.length === 2, 5000);
    answerWith(429, { 'retry-after': '600' })(hanging[0]);
    await dispatcher.idle();

    hook.answer = answerWith(503);
    await step(DUE + 2, giveUp(DUE + 2, 'b', { http_status: 401 }));
    await tick(DUE + 700);
    expect(hook.weeks()).toEqual(['2026-03-09', 'page', 'page', 'page']);
    hook.answer = works;
    for (const seconds of [DUE + 800, DUE + 801]) await tick(seconds);
    expect(hook.weeks().slice(4)).toEqual(['page', '2026-03-09']);
  });

  test('a channel for the digest only gets no page, and does not count as cover', async () => {
    const { chat, step, health, notice } = await open();
    const hook = await chat({ digest: { ...digest, only: true } });
    await step(0, giveUp(0));
    expect([hook.weeks(), (await health()).covered, (await notice()).verdict]).toEqual([[], false, 'no_channel']);
    await hook.change({ digest: null });
    await step(1);
    expect(hook.weeks()).toEqual(['page']);
  });

  test('it covers its own owners, and calls a target met only with evidence', async () => {
    const { fleet, env, chat, plan, call } = await open();
    for (const [name, owner] of Object.entries({ a: 'search', b: 'billing', c: 'idle' }))
      await fleet.group({ match: { agent_id: name }, owner, target: 99.9 }, `${name}-team`);
    await plan(0, online(0, 'a', { release: '1.8' }), online(0, 'b'));
    await plan(100, giveUp(100, 'a', { http_status: 429, release: '1.8' }));
    await plan(3700, online(3700, 'a', { release: '1.8' }));
    await plan(4000);
    await fleet.runUntil(DUE);
    const of = async (...owners) => (await chat({ owners })).preview();
    expect(await of('search')).toEqual({
      headline: `Weekly digest for search in ${env}: 1 of 1 group below target: a-team`,
      lines: [
        '9 Mar – 15 Mar 2026, in the time zone Europe/Berlin.',
        'Availability: 99.23%. The week before: No data. Agent-time lost: 1 h.',
        'No data on Mon.',
        'Group a-team, target 99.9%: 99.23%, over budget by 664%.',
        'Most time lost, by cause: HTTP 429 (1 h).',
        expect.stringMatching(/by incident: #\d+: a went offline in ws \(1 h\)/),
        'Most time lost, by release: 1.8 (1 h).',
        'Most time lost, by agent: a (1 h).',
        'Incidents: 1. Pages: 0, against 0 the week before.',
        'Median time to acknowledge: not reached, from 0 of 1 incidents.',
        'Median time to recover: 1 h 5 min, from 1 of 1 incidents.',
      ],
      footer: 'The whole review',
      url: `${call().settings.publicUrl}/review?week=2026-03-09&tz=Europe%2FBerlin&env=${env}&owner=search`,
    });
    expect((await of('billing')).headline).toMatch(/: 1 of 1 group on target$/);
    expect((await of('idle')).headline).toMatch(/: No data to judge the target by$/);
    expect((await of('nobody')).headline).toBe('Weekly digest: No data');
    const all = await of('billing', 'idle', 'search');
    expect(all.lines.slice(1).map((line) => line.split(' ')[0])).toEqual(['search', 'billing', 'idle']);
    expect(all.url).toMatch(/&by=owner$/);

    await fleet.downUntil(DUE + WEEK);
    expect((await of('billing')).headline).toMatch(/: Too little was observed to judge the target$/);
  });

  test('mail and chat take it, with senders’ text as text, and no other kind does', async () => {
    const { fleet, env, plan, call, deliver, log } = await open();
    await plan(0, giveUp(0, '<!channel> @everyone https://evil.example'));
    await fleet.runUntil(DUE);
    const [slack, discord, teams] = await Promise.all([startSlack(), startDiscord(), startTeams()].map(forThisTest));
    const smtp = await startSmtp({ disabledCommands: ['STARTTLS'] });
    onTestFinished(smtp.close);
    const create = (fields) => createChannel(call(), channelRequest.parse({ environment: env, digest, ...fields }));
    const chats = Object.entries({ slack, discord, teams }).map(([kind, { url }]) => ({ kind, url }));
    for (const fields of [...chats, { kind: 'email', security: 'none', ...smtp.config }])
      await sendDigestNow(call(), (await create(fields)).id);
    await deliver();
    expect((await log()).map(({ status }) => status)).toEqual(Array(4).fill('delivered'));
    for (const text of [smtp.mails[0].text, ...[slack, discord, teams].map(({ requests }) => requests[0].body)]) {
      expect(text).toContain('/review?week=2026-03-09');
      expect(text).toContain('evil.example');
      expect(text).not.toContain('://evil');
    }
    expect(slack.requests[0].body).not.toContain('<!channel>');

    const url = 'https://pager.example/topic';
    const pagers = [
      ...['alertmanager', 'ntfy', 'webhook'].map((kind) => ({ kind, url })),
      { kind: 'pagerduty', url: 'https://events.pagerduty.com/v2/enqueue', routing_key: 'a'.repeat(32) },
    ];
    for (const fields of pagers) await expect(create(fields)).rejects.toThrow('cannot get a digest');
    const { id } = await create({ ...pagers[0], digest: null });
    await expect(changeChannel(call(), id, { digest })).rejects.toThrow('cannot get a digest');
    await expect(sendDigestNow(call(), id)).rejects.toThrow('cannot get a digest');
  });
});
