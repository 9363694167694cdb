import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { findIncident } from '@/lib/alerting/incidents/read-incident';
import { acknowledgeIncident, addNote } from '@/lib/alerting/incidents/respond';
import { readReview } from '@/lib/alerting/review/read-review';
import { readWriteUp } from '@/lib/alerting/review/read-write-up';
import { listReviewed, reviewedQuery } from '@/lib/alerting/review/response';
import { readIncidentCost } from '@/lib/analysis/availability/incident-cost';
import { downtimeQuery, listDowntime } from '@/lib/analysis/availability/list-downtime';
import { reviewQuery } from '@/lib/analysis/availability/read-review';
import { sum } from '@/lib/core/collections';
import { describeOnBoth } from '@/tests/support/databases';
import { at, beat, reconnect } from '@/tests/support/fleet';
import { comeBack, giveUp, openRig } from './notifications/rig';

const asText = (filter) => Object.fromEntries(new URLSearchParams(filter));

describeOnBoth('the review of incidents', (context) => {
  async function open(options?) {
    const { db } = context;
    const rig = await openRig(db, options);
    const { env, now } = rig.fleet;
    const listed = async (query = {}) => (await listReviewed(db, env, reviewedQuery.parse(query), now())).incidents;
    const review = (query = {}) => readReview(db, env, reviewQuery.parse(query), now());
    return {
      ...{ ...rig, listed, review },
      acknowledge: async () => acknowledgeIncident(db, { env, id: (await listed())[0].id, by: 'Ada', now: now() }),
      cost: async (id) => readIncidentCost(db, await findIncident(db, env, id), now()),
      /** In seconds, once it is checked against the total and the rows behind each. */
      async ranking(query = {}) {
        const { spent, totals } = await review(query);
        expect(sum(spent.incidents, ({ down_ms }) => down_ms)).toBe(totals.down_ms);
        for (const { filter, down_ms } of spent.incidents) {
          const { downtime } = await listDowntime(db, env, downtimeQuery.parse(asText(filter)), now());
          expect(sum(downtime, (span) => span.down_ms)).toBe(down_ms);
        }
        return spent.incidents.map(({ name, rest, down_ms }) => [rest ? 'rest' : name && 'incident', down_ms / 1000]);
      },
    };
  }

  test('down time goes to one incident or to none, and never counts while Rollcall was down', async () => {
    const { fleet, plan, ranking, acknowledge, listed, cost } = await open();
    await fleet.group({ match: { agent_id: 'a' }, target: 90 });
    const blip = { agent_id: 'blip', interval_ms: 86_400_000 };
    await plan(0, comeBack(0, 'a'), comeBack(0, 'b'), reconnect(-20, 'failed', blip), reconnect(-13, 'success', blip));
    await plan(100, giveUp(100, 'a'), giveUp(100, 'b'));
    await acknowledge();
    await plan(200, comeBack(200, 'b'));
    await fleet.downUntil(250);
    // A crash is news, so the agent is in a second incident while the first still holds it.
    await plan(300, beat(300, { agent_id: 'a', stopping: true, exit_code: 1 }));
    await plan(500, beat(500, { agent_id: 'a', instance_id: 'next', interval_ms: 86_400_000 }));
    await plan(700);
    const [second, first] = await listed();
    expect([first, second]).toMatchObject([{ open: false }, { open: false }]);

    for (const _ of ['before the job has counted', 'and after']) {
      expect(await ranking()).toEqual([
        ['incident', 450],
        [null, 7],
      ]);
      expect(await ranking({ from: at(150), to: at(260), group: 'team' })).toEqual([['incident', 60]]);
      await fleet.rollUp();
    }
    expect(await cost(first.id)).toMatchObject({
      down_ms: 450_000,
      budgets: [{ group: 'team', down_ms: 350_000, share: expect.closeTo(350 / 65) }],
    });
    expect(await cost(second.id)).toMatchObject({ down_ms: 0, budgets: [] });
  });

  test('a silence is all in its incident, and past ten incidents the rest is one row', async () => {
    const { fleet, plan, ranking } = await open();
    const names = Array.from({ length: 11 }, (_, n) => `a${n}`);
    for (const name of names) await fleet.group({ match: { agent_id: name }, owner: name }, name);
    await plan(0, beat(0), ...names.map((name, n) => giveUp(-n, name)));
    await plan(400);
    const rows = await ranking();
    expect(rows.map(([name]) => name)).toEqual([...Array(10).fill('incident'), 'rest']);
  });

  test('a group below its target comes before a lower one that meets its own', async () => {
    const { fleet, plan, review } = await open();
    await fleet.group({ match: { agent_id: 'a' }, target: 10 }, 'lax');
    await fleet.group({ match: { agent_id: 'b' }, target: 99 }, 'strict');
    await plan(100, comeBack(0, 'a'), comeBack(0, 'b'), giveUp(50, 'a'), giveUp(90, 'b'));
    expect((await review()).rows.map(({ name }) => name)).toEqual(['strict', 'lax']);
  });

  test('a pool’s own time goes to the incident that says it is short', async () => {
    const { fleet, plan, ranking, listed, cost } = await open({ alerts: true });
    await fleet.group({ min_online: 2, target: 50, grace_s: 60 });
    await plan(0, comeBack(0, 'a'), comeBack(0, 'b'));
    await plan(100, beat(100, { agent_id: 'b', stopping: true }));
    for (const time of [161, 200]) await plan(time);
    await plan(300, comeBack(300, 'c'));
    expect(await ranking({ group: 'team' })).toEqual([['incident', 200]]);
    expect((await cost((await listed())[0].id)).budgets).toMatchObject([{ share: expect.closeTo(200 / 150) }]);
  });

  test('a write-up tells the story in the reader’s zone, keeps senders’ text inert and hides it from viewers', async () => {
    const { fleet, env, call, plan, step, hook, acknowledge, listed } = await open();
    await hook({ name: 'On call' });
    await fleet.group({ target: 90, owner: 'search' });
    const bad = { http_status: 503, reason: 'see | [this](//evil.example) `now` <img src=x>', release: '@all' };
    await plan(0, comeBack(0, 'a'), comeBack(0, 'b'), comeBack(0, 'c'));
    await step(100, giveUp(100, 'a', bad), giveUp(100, 'b', bad));
    await plan(130);
    await acknowledge();
    const [{ id }] = await listed();
    await addNote(context.db, { env, id, by: 'Ada', now: fleet.now() }, 'Rolled back 1.8.\r\n# See www.evil.example');
    await plan(400, comeBack(400, 'a'), comeBack(400, 'b'));
    await plan(520);
    const read = (role) => readWriteUp({ ...call(), env, caller: { role, env: null } }, id, 'Asia/Kathmandu');

    const whole = await read('responder');
    for (const part of [
      `# Incident ${id}: 2 of 3 agents went offline`,
      'Times are in Asia/Kathmandu.',
      '- From the start until it was resolved: 7 min.\n- Acknowledged 30 s after it opened.\n- Agent-time lost: 10 min.',
      '| 10 Mar 2026, 17:46:40 GMT+5:45 | Paged `On call` |\n| 10 Mar 2026, 17:47:10 GMT+5:45 | Acknowledged by Ada |',
      '| HTTP 503 | 2 |',
      `First reported: HTTP 503 \`\` ${bad.reason} \`\` (2 agents)`,
      '- 2 of 2 on release `@all`; 0 of 1 elsewhere',
      '> Rolled back 1.8.\n>\n> `#` See `www.evil.example`',
      '| `team` | 90% | 10 min | 384.6% |',
    ])
      expect(whole).toContain(part);
    expect(await read('viewer')).toBe(whole.replaceAll(`\`\` ${bad.reason} \`\``, '`[hidden from viewers]`'));
  });

  test('incidents that nobody acknowledged, or that are still open, count as the slowest', async () => {
    const { fleet, plan, hook, mute, acknowledge, review, listed } = await open();
    await Promise.all([hook(), hook()]);
    await fleet.group({ match: { agent_id: 'a*' }, owner: 'search' });
    await plan(0, giveUp(0, 'a1'));
    await plan(30);
    await acknowledge();
    // It doubles, pages again, and forgets the acknowledgement.
    await plan(40, giveUp(40, 'a2'));
    await plan(100, comeBack(100, 'a1'), comeBack(100, 'a2'));
    await plan(220);
    await plan(1000, giveUp(1000, 'a3'), giveUp(1000, 'other'));
    await mute(86_400, { agent_id: 'muted', workspace_id: 'ws' });
    await plan(2000, giveUp(2000, 'muted'));

    const { totals, owners } = (await review()).response;
    expect(totals).toEqual({
      ...{ incidents: 4, pages: 4 },
      acknowledged: { k: 1, n: 3, median_ms: null, p90_ms: null },
      recovered: { k: 1, n: 4, median_ms: null, p90_ms: null },
    });
    expect(owners).toMatchObject([
      {
        owner: 'search',
        incidents: 2,
        pages: 3,
        acknowledged: { median_ms: 30_000 },
        recovered: { median_ms: 220_000 },
      },
      { owner: null, incidents: 2, pages: 1 },
    ]);
    expect(await listed({ no_owner: 'true' })).toMatchObject([{ muted: true, pages: 0 }, { pages: 1 }]);

    // The first incident opened before this range, and paged in it.
    const later = (await review({ from: at(35), to: at(500), group: 'team' })).response;
    expect(later).toMatchObject({ totals: { incidents: 0, pages: 1 }, previous: { incidents: 1, pages: 1 } });

    await context.db.execute(sql`update deliveries set status = 'failed'`);
    expect((await review()).response.totals.pages).toBe(0);
  });
});
