import { createHmac, randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { acknowledgeIncident } from '@/lib/alerting/incidents/respond';
import { createChannel } from '@/lib/alerting/notifications/manage-channels';
import { receiveWebhook } from '@/lib/alerting/pagerduty/receive-webhook';
import { giveUp, openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { at } from '@/tests/support/fleet';
import { startPagerDuty } from '@/tests/support/receivers/pagerduty';
import { rows } from '@/tests/support/rows';

const SECRET = 'a-secret-that-pagerduty-made';
const sign = (body, secret = SECRET) => `v1=${createHmac('sha256', secret).update(body).digest('hex')}`;
const fail = (seconds, agent, fields = {}) => giveUp(seconds, agent, { http_status: 429, ...fields });

describeDb('an acknowledgement in PagerDuty', (context) => {
  /** Two agents are down, and PagerDuty was paged at second 1. */
  async function paged(limits = {}, second = {}) {
    const [rig, pagerduty] = await Promise.all([openRig(context.db), startPagerDuty()]);
    onTestFinished(pagerduty.close);
    const fields = { kind: 'pagerduty', ...pagerduty.config, webhook_secret: SECRET, group_wait_s: 0, ...limits };
    await createChannel(rig.call(), fields);
    await rig.step(1, fail(1, 'a'), fail(1, 'b', second));
    const [{ dedup_key, payload }] = pagerduty.pages;
    const event = (seconds, more = {}) => {
      const agent = { type: 'user_reference', id: 'P1', summary: 'Zoë' };
      const data = { incident_key: dedup_key, title: 'Renamed' };
      const usual = { id: randomUUID(), event_type: 'incident.acknowledged', occurred_at: at(seconds), agent, data };
      return Buffer.from(JSON.stringify({ event: { ...usual, ...more } }));
    };
    const post = (body, header = sign(body)) => receiveWebhook(rig.call(), body, header);
    const incident = async () => (await rows(context.db, sql`select * from incidents order by id`))[0];
    const notes = async () =>
      (await rows(context.db, sql`select text from incident_log where kind = 'note'`)).map(({ text }) => text);
    return { rig, pagerduty, event, post, incident, notes, title: payload.summary };
  }

  test('counts when one signature fits and a person made it, by its key or its title', async () => {
    const { rig, event, post, incident, title } = await paged();
    await rig.step(10, fail(10, 'c'));
    const body = event(9, { data: { incident_key: null, title } });
    for (const header of ['', 'v1=00', sign(body, 'other'), sign(event(9)), sign(body).replace('v1', 'v2')])
      await expect(post(body, header)).rejects.toMatchObject({ status: 403 });
    for (const other of [
      { agent: { type: 'inbound_integration_reference', id: 'P2' } },
      { agent: null },
      { event_type: 'pagey.ping' },
      { data: { incident_key: `rollcall-${(await incident()).id}-1` } },
    ])
      expect(await post(event(9, other))).toBe(false);
    expect(await post(body, `${sign(body, 'old')}, ${sign(body)}`)).toBe(true);
    expect((await incident()).acknowledged_by).toBe('Zoë (PagerDuty)');
    expect(JSON.stringify(await rows(context.db, sql`select * from channels`))).not.toContain(SECRET);
  });

  test('does not count again after a doubling, even when PagerDuty’s clock is ahead', async () => {
    const { rig, pagerduty, event, post, incident } = await paged();
    const body = event(40);
    expect(await post(body)).toBe(true);
    await rig.step(10, fail(10, 'c'), fail(10, 'd'));
    await rig.step(50);
    expect([await post(body), await post(event(5)), (await incident()).acknowledged_at]).toEqual([false, false, null]);
    expect([pagerduty.pages.length, await post(event(45))]).toEqual([2, true]);
  });

  test('does not cover a cause that came after it, and that cause pages', async () => {
    const { rig, pagerduty, event, post, notes } = await paged();
    for (const key of pagerduty.open.keys()) pagerduty.open.set(key, 'acknowledged');
    await rig.plan(10, fail(10, 'c', { http_status: 401 }));
    expect(await post(event(10))).toBe(false);
    await rig.step(12);
    const late = event(5);
    expect([await post(late), await post(late), pagerduty.pages.length]).toEqual([false, false, 2]);
    expect(await notes()).toEqual(
      Array(2).fill('Acknowledged in PagerDuty, but not here. It came before the latest page.'),
    );
  });

  test.each([
    ['did not name', {}, {}, [fail(10, 'c', { workspace_id: 'billing' })], 5],
    ['doubled', {}, {}, [fail(10, 'c'), fail(10, 'd')], 5],
    ['outside', { workspaces: ['ws'] }, { workspace_id: 'billing' }, [], 5],
    ['in the future', {}, {}, [], 600],
  ])('does not cover what the person did not see: %s', async (why, limits, second, later, seconds) => {
    const { rig, event, post, notes } = await paged(limits, second);
    await rig.step(10, ...later);
    expect([await post(event(seconds)), await notes()]).toEqual([false, [expect.stringContaining(why)]]);
  });

  test('leaves an acknowledgement that was made in Rollcall as it is', async () => {
    const { rig, event, post, incident, notes } = await paged();
    await acknowledgeIncident(context.db, { env: rig.env, id: (await incident()).id, by: 'Ada', now: rig.fleet.now() });
    expect([await post(event(2)), (await incident()).acknowledged_by, await notes()]).toEqual([false, 'Ada', []]);
  });
});
