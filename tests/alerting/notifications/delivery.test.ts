import { sql } from 'drizzle-orm';
import { Webhook } from 'standardwebhooks';
import { beforeEach, expect, test, vi } from 'vitest';
import { changeChannel, createChannel } from '@/lib/alerting/notifications/manage-channels';
import { claim, settle } from '@/lib/alerting/notifications/outbox';
import { readChannel } from '@/lib/alerting/notifications/read-channels';
import { sendTest } from '@/lib/alerting/notifications/send-test';
import { DAY } from '@/lib/core/time';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { describeDb } from '@/tests/support/databases';
import { at, T0 } from '@/tests/support/fleet';
import { startSmtp } from '@/tests/support/receivers/smtp';
import { rows } from '@/tests/support/rows';
import { forThisTest } from './channels/messages';
import { answerWith, comeBack, giveUp, openRig, startHook } from './rig';

const DAYS_3 = 3 * 86_400;
const arrival = (hook, count) => vi.waitFor(() => expect(hook.requests).toHaveLength(count), 60_000);

describeDb('delivering messages', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  let hook: Awaited<ReturnType<typeof rig.hook>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
    hook = await rig.hook({ name: 'Ops' });
  });
  const shown = () => readChannel(context.db, rig.call().settings, hook.channel.id);

  test('a failure is retried with backoff, under one id and with one body, and shows until it is over', async () => {
    hook.answer = answerWith(500);
    await rig.step(0, giveUp(0));
    for (const seconds of [1, 2, 5]) await rig.step(seconds, giveUp(seconds, `late${seconds}`));
    expect(await rig.health()).toMatchObject({ covered: true, failing: [{ name: 'Ops', since: at(0) }] });
    expect(await rig.notice()).toMatchObject({ verdict: 'failed' });
    hook.answer = answerWith(204);
    await rig.step(6);
    const [delivery] = await rig.log();
    expect(delivery.tries).toEqual([
      { at: at(0), ok: false, detail: 'HTTP 500' },
      { at: at(2), ok: false, detail: 'HTTP 500' },
      { at: at(6), ok: true, detail: 'HTTP 204' },
    ]);
    expect(hook.ids()).toEqual([delivery.id, delivery.id, delivery.id]);
    expect(new Set(hook.requests.map(({ body }) => String(body))).size).toBe(1);
    const { body, headers } = hook.requests[2];
    expect(headers['webhook-signature']).toBe(
      new Webhook(hook.channel.secret).sign(delivery.id, new Date(at(6)), body),
    );
    expect((await rig.health()).failing).toEqual([]);
    expect((await rig.log({}, { role: 'viewer', env: null }))[0].tries[0].detail).toBeNull();
    expect(await rig.log({ incident: delivery.incident_id + 1 })).toEqual([]);
  });

  test("Retry-After holds all of the channel's messages, which then go in order", async () => {
    hook.answer = answerWith(429, { 'retry-after': '600' });
    await rig.step(0, giveUp(0));
    hook.answer = answerWith(200);
    await rig.step(200, comeBack(10));
    await rig.step(599, giveUp(599, 'second'));
    expect(hook.requests).toHaveLength(1);
    await rig.step(600);
    const first = hook.bodies()[0].data.incident.id;
    const ofFirst = hook.bodies().filter(({ data }) => data.incident.id === first);
    expect(ofFirst.map(({ data }) => data.reason)).toEqual(['opened', 'opened', 'resolved']);
    expect(hook.requests).toHaveLength(4);
    const resolvedAt = ofFirst[2].data.incident.resolved_at;
    expect(ofFirst.map(({ data }) => data.already_resolved_at)).toEqual([undefined, resolvedAt, undefined]);
  });

  test('a test that passes ends the wait that Retry-After asked for, and is in the log', async () => {
    hook.answer = answerWith(429, { 'retry-after': '3600' });
    await rig.step(0, giveUp(0));
    hook.answer = answerWith(200);
    await sendTest(rig.call(), hook.channel.id);
    await rig.step(1);
    expect(hook.reasons()).toEqual(['opened', 'test', 'opened']);
    expect(await rig.log()).toMatchObject([{ reason: 'test' }, { reason: 'opened', status: 'delivered' }]);
  });

  test.each([429, 410])(
    'a new address has delivered nothing, and a late %i from the old one holds nothing',
    async (status) => {
      await sendTest(rig.call(), hook.channel.id);
      const [dispatcher] = rig.dispatchers;
      const held = [];
      hook.answer = (response) => void held.push(response);
      await rig.plan(0, giveUp(0));
      await dispatcher.dispatch();
      await arrival(hook, 2);
      expect(await changeChannel(rig.call(), hook.channel.id, { name: 'Renamed' })).toMatchObject({
        last_delivered_at: at(0),
      });
      const moved = await startHook();
      expect(await changeChannel(rig.call(), hook.channel.id, { url: moved.url })).toMatchObject({
        last_delivered_at: null,
      });
      answerWith(status, { 'retry-after': '3600' })(held[0]);
      await dispatcher.idle();
      expect(moved.reasons()).toEqual(['opened']);
      expect(await shown()).toMatchObject({ last_delivered_at: expect.any(String), disabled: false, failing: null });
    },
  );

  test('410 disables a channel, whose messages wait until a test passes', async () => {
    hook.answer = answerWith(410);
    await rig.step(0, giveUp(0));
    await rig.step(200, comeBack(10));
    await rig.step(600, giveUp(600, 'second'));
    await sendTest(rig.call(), hook.channel.id);
    expect(hook.reasons()).toEqual(['opened', 'test']);
    expect(await shown()).toMatchObject({ disabled: true, pending: 3, failing: { since: at(0) } });
    hook.answer = answerWith(200);
    await rig.step(601);
    await sendTest(rig.call(), hook.channel.id);
    await rig.step(602);
    expect(await shown()).toMatchObject({ disabled: false, pending: 0, failing: null });
    expect(hook.reasons().slice(3).sort()).toEqual(['opened', 'opened', 'resolved']);
  });

  test('a recipient who answers 452 is tried again alone, and holds up nobody else', async () => {
    let isFull = true;
    const full = Object.assign(new Error('Full'), { responseCode: 452 });
    const onRcptTo = ({ address }, _session, done) => done(isFull && address.startsWith('Full') ? full : null);
    const { config, mails } = await forThisTest(startSmtp({ onRcptTo, disabledCommands: ['STARTTLS'] }));
    const to = ['a@example.com', 'Full@Example.com'];
    await createChannel(rig.call(), { kind: 'email', ...config, to, security: 'none', group_wait_s: 0 });
    await rig.step(0, giveUp(0));
    await rig.step(200, comeBack(10));
    isFull = false;
    await rig.step(300);
    expect(
      mails.map(({ recipients, subject }) => `${recipients} ${/\w* ?resolved/i.exec(subject)?.[0].trim()}`).sort(),
    ).toEqual([
      'Full@example.com Already resolved',
      'Full@example.com Resolved',
      'a@example.com Resolved',
      'a@example.com undefined',
    ]);
    expect((await rig.health()).failing).toEqual([]);
  });

  test('a recipient who answers 452 holds back no update for the others', async () => {
    const full = Object.assign(new Error('Full'), { responseCode: 452 });
    const onRcptTo = ({ address }, _session, done) => done(address.startsWith('full') ? full : null);
    const { config, mails } = await forThisTest(startSmtp({ onRcptTo, disabledCommands: ['STARTTLS'] }));
    const to = ['a@example.com', 'full@example.com'];
    await createChannel(rig.call(), { kind: 'email', ...config, to, security: 'none', group_wait_s: 0 });
    await rig.step(0, giveUp(0));
    await rig.step(300, giveUp(300, 'second'));
    expect(mails.map(({ subject }) => subject.includes('Update'))).toEqual([false, true]);
  });

  test('updates do not pile up, and after three days a message gives way to the next', async () => {
    hook.answer = answerWith(503);
    await rig.step(0, giveUp(0), giveUp(0, 'second'));
    await rig.step(600, comeBack(500, 'second'));
    await rig.step(20_000);
    await rig.step(30_000, comeBack(29_000));
    expect(new Set(hook.reasons())).toEqual(new Set(['opened']));
    hook.answer = (response) => answerWith(hook.reasons().at(-1) === 'opened' ? 503 : 200)(response);
    await rig.step(DAYS_3);
    expect(await rig.log()).toMatchObject([
      { reason: 'resolved', status: 'delivered' },
      { reason: 'opened', status: 'failed' },
    ]);
    expect((await rig.health()).failing).toHaveLength(1);
    hook.answer = answerWith(200);
    await rig.step(DAYS_3 + 1);
    await sendTest(rig.call(), hook.channel.id);
    expect((await rig.health()).failing).toEqual([]);
  });

  test('a refusal is final, until the channel is fixed while the incident is open', async () => {
    await context.db.execute(sql`delete from channels`);
    hook = await rig.hook({ kind: 'slack' });
    hook.answer = answerWith(404);
    await rig.step(0, giveUp(0));
    await rig.step(100);
    expect(await rig.log()).toMatchObject([{ status: 'failed', next_try_at: null, tries: [{ ok: false }] }]);
    expect((await rig.health()).failing).toHaveLength(1);
    const moved = await startHook();
    await changeChannel(rig.call(), hook.channel.id, { url: moved.url });
    await rig.step(101);
    expect(moved.bodies()).toEqual(hook.bodies());
    expect((await rig.health()).failing).toEqual([]);
  });

  test('a refused page for a new cause goes out too once the channel is fixed, and only once', async () => {
    const slack = await rig.hook({ kind: 'slack' });
    await rig.step(0, giveUp(0));
    slack.answer = answerWith(404);
    await rig.step(10, giveUp(10, 'second', { http_status: 401 }));
    slack.answer = answerWith(200);
    for (const seconds of [20, 30]) {
      await sendTest(rig.call(), slack.channel.id);
      await rig.step(seconds);
    }
    const leads = slack.bodies().map(({ text }) => /^(New cause|Test)?/.exec(text)[0]);
    expect(leads).toEqual(['', 'New cause', 'Test', 'New cause', 'Test']);
  });

  test('a hanging channel delays no other, keeps its lease, and is handed back on closing', async () => {
    const other = await rig.hook();
    const [first, second] = rig.dispatchers;
    hook.answer = () => {};
    await rig.plan(0, giveUp(0));
    await first.dispatch();
    await Promise.all([arrival(hook, 1), arrival(other, 1)]);
    await rig.plan(9);
    await first.dispatch();
    await rig.plan(18);
    await second.dispatch().then(second.idle);
    expect(hook.requests).toHaveLength(1);

    await first.close(0);
    hook.answer = answerWith(200);
    await second.dispatch().then(second.idle);
    hook.close();
    await first.idle();
    expect(await rig.log({ channel: hook.channel.id })).toMatchObject([
      { status: 'delivered', tries: [{ ok: false }, { ok: true }] },
    ]);
  });

  test("a killed sender's lease ends after 10 s, and a late word from it changes nothing", async () => {
    await rig.plan(0, giveUp(0));
    const lost = await claim(context.db, { channel: hook.channel.id, digests: false }, T0);
    await rig.step(9);
    expect(hook.requests).toEqual([]);
    await rig.step(10);
    expect(await rig.log()).toMatchObject([{ status: 'delivered', tries: [{ ok: null }, { ok: true }] }]);
    await settle(context.db, lost, { ok: false, retry: true, detail: 'Late' }, T0);
    await rig.step(60);
    expect(hook.reasons()).toEqual(['opened']);
  });

  test('tries and tests are kept as long as events, and messages as long as their incidents', async () => {
    await rig.step(0, giveUp(0));
    await rig.step(200, comeBack(10));
    await sendTest(rig.call(), hook.channel.id);
    const keptAfter = async (days) => {
      await applyRetention(context.db, rig.fleet.settings, T0 + days * DAY);
      const count = sql`select (select count(*) from deliveries) as messages, count(*) as tries from delivery_tries`;
      return Object.values((await rows(context.db, count))[0]);
    };
    expect([await keptAfter(89), await keptAfter(92), await keptAfter(402)]).toEqual([
      [3, 3],
      [2, 0],
      [0, 0],
    ]);
  });
});
