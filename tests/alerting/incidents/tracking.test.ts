import { beforeEach, expect, test } from 'vitest';
import { rankFactors } from '@/lib/alerting/incidents/factors';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { readIncident } from '@/lib/alerting/incidents/read-incident';
import { acknowledgeIncident, addNote } from '@/lib/alerting/incidents/respond';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { describeFactor } from '@/lib/alerting/incidents/wording';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, reconnect, refused } from '@/tests/support/fleet';

describeDb('incidents', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  /** Two replicas look at once. */
  const look = async (seconds?: number, ...events: object[]) => {
    if (seconds !== undefined) await fleet.runUntil(seconds);
    await fleet.send(events);
    await Promise.all([trackIncidents(fleet.db, fleet.now()), trackIncidents(fleet.db, fleet.now())]);
    return (await listIncidents(fleet.db, fleet.env, incidentsQuery.parse({}))).incidents;
  };
  const giveUp = (seconds: number, agent_id: string) =>
    reconnect(seconds, 'gave_up', { agent_id, interval_ms: 86_400_000 });
  const act = (id: number) => ({ env: fleet.env, id, by: 'Admin', now: fleet.now() });

  test('400 of 2,000 are one incident, which names the release and what came first', async () => {
    const signals = Array.from({ length: 2000 }, (_, n) => {
      const who = {
        agent_id: `a${n}`,
        workspace_id: `w${n % 7}`,
        host: `h${n % 50}`,
        labels: { os: 'linux', ring: n < 800 ? 'early' : 'late' },
      };
      const fields = { ...who, release: n >= 10 && n < 420 ? '1.8' : '1.7' };
      return n < 400
        ? [beat(-20, { ...fields, ...refused }), reconnect(-5, 'gave_up', { ...fields, http_status: 429 })]
        : [beat(-5, fields)];
    });
    const incidents = await look(0, ...signals.flat());
    expect(incidents).toMatchObject([
      {
        status: 'open',
        title: '400 of 2,000 agents went offline',
        started_at: at(-20),
        counts: { stuck: 400, online: 0 },
      },
    ]);
    const [{ id, summary, factors }] = incidents;
    expect(summary).toBe('400 of 2,000 agents offline: 400 gave up. Reason: HTTP 429.');
    expect(factors.map(describeFactor)).toEqual([
      '390 of 410 on release 1.8; 10 of 1,590 elsewhere',
      '400 of 800 with ring=early; 0 of 1,200 elsewhere',
    ]);
    expect(await readIncident(fleet.db, fleet.env, id, fleet.now())).toMatchObject({
      first_reasons: [{ http_status: 503, count: 400 }],
      latest_reasons: [{ http_status: 429, count: 400 }],
      evidence: { observing: true, others: 1600, others_reporting: 1600 },
    });
    expect((await fleet.agents({ incident: String(id) })).total).toBe(400);
  });

  test('others join for 5 minutes, and later ones open a new incident', async () => {
    await look(0, giveUp(0, 'a'));
    await look(300, giveUp(300, 'b'));
    expect(await look(301, giveUp(301, 'c'))).toMatchObject([{ size: 1, title: 'c went offline in ws' }, { size: 2 }]);
  });

  test('a blip, a young outage, a stop, imported history and Rollcall’s downtime open none', async () => {
    const named = (agent_id: string, events: object[]) => events.map((event) => ({ ...event, agent_id }));
    const events = [
      ...named('blip', [beat(-60), beat(-30, refused), beat(0)]),
      ...named('young', [beat(-30), reconnect(0, 'failed')]),
      ...named('stopped', [beat(-30), beat(0, { stopping: true })]),
      ...named('over', [reconnect(-900, 'gave_up'), beat(0)]),
      ...named('imported', [reconnect(-900, 'gave_up')]),
    ];
    expect(await look(0, ...events)).toEqual([]);
    await fleet.downUntil(3600);
    expect(await look()).toEqual([]);
  });

  test('an agent that was live and falls silent opens one, which missing data never resolves', async () => {
    await look(0, beat(0, { interval_ms: 60_000 }));
    expect(await look(181)).toMatchObject([{ started_at: at(60), counts: { silent: 1 } }]);
    await look(200, beat(200));
    expect(await look(330)).toMatchObject([{ status: 'open', counts: { online: 1 } }]);
    await fleet.downUntil(9000);
    expect(await look()).toMatchObject([
      { status: 'open', counts: { unknown: 1 }, summary: expect.stringContaining('1 not observed') },
    ]);
  });

  test('it stays open for its stragglers, and resolves when each has recovered, stopped or been retired', async () => {
    await look(0, giveUp(0, 'scout'), giveUp(0, 'stops'), giveUp(0, 'lost'));
    const back = beats(10, 100, { interval_ms: 30_000 });
    const [early] = await look(129, ...back, beat(20, { agent_id: 'stops', stopping: true }));
    expect(early.stragglers.map(({ agent_id }) => agent_id)).toEqual(['lost', 'scout', 'stops']);
    expect(await look(140)).toMatchObject([{ status: 'open', stragglers: [{ agent_id: 'lost', state: 'stuck' }] }]);
    await fleet.retire('lost');
    expect(await look()).toMatchObject([
      {
        status: 'resolved',
        resolved_at: at(140),
        resolution: 'ended',
        counts: { online: 1, stopped: 1, retired: 1 },
        summary: '1 of 3 agents is back online, and 2 were stopped or retired. The outage lasted 2 min 20 s.',
      },
    ]);
  });

  test('the summary gives the length of the outage, without the wait before the incident resolves', async () => {
    const names = ['a', 'b', 'c'];
    await look(0, ...names.map((name) => giveUp(0, name)));
    const [open] = await look(840, ...names.map((agent_id, n) => beat(838 + n, { agent_id })));
    const summary = 'All 3 agents are back online. The outage lasted 14 min.';
    expect(open.summary).toBe(
      `${summary} The incident resolves when every agent has been online or stopped for 2 minutes.`,
    );
    expect(await look(1000)).toMatchObject([{ status: 'resolved', summary }]);
  });

  test('an agent that has left an old incident is not hidden by it', async () => {
    await look(0, giveUp(0, 'a'), giveUp(0, 'lost'));
    await look(400, beat(10, { agent_id: 'a' }));
    expect(await look(500, giveUp(500, 'a'))).toMatchObject([
      { size: 1 },
      { size: 2, counts: { online: 1, stuck: 1 } },
    ]);
  });

  test('one that doubles after it was acknowledged pages again', async () => {
    const [{ id }] = await look(0, giveUp(0, 'a'), giveUp(0, 'b'));
    await acknowledgeIncident(fleet.db, act(id));
    await addNote(fleet.db, act(id), 'Rolling back.');
    expect(await look(10, giveUp(10, 'c'))).toMatchObject([{ round: 1, acknowledged: { by: 'Admin' } }]);
    expect(await look(20, giveUp(20, 'd'))).toMatchObject([{ round: 2, acknowledged: null }]);
    const { log } = await readIncident(fleet.db, fleet.env, id, fleet.now());
    expect(log.map(({ kind }) => kind)).toEqual(['opened', 'acknowledged', 'note', 'doubled']);
    await expect(acknowledgeIncident(fleet.db, { ...act(id), env: 'other' })).rejects.toMatchObject({ status: 404 });
  });

  test('a reason that may quote a message stays out of its summary', async () => {
    const [incident] = await look(0, reconnect(0, 'gave_up', { reason: 'cannot open /home/plans' }));
    expect(JSON.stringify(incident)).not.toContain('plans');
  });
});

test('a value that 3 of 43 agents share is no factor, however rare it is elsewhere', () => {
  const onHost = (affected) => [{ dimension: 'host', value: 'h', affected, population: affected }];
  expect([3, 30].map((count) => rankFactors(onHost(count), { affected: 43, population: 2000 }).length)).toEqual([0, 1]);
});

test('the host of one agent is a factor only if that agent is the whole incident', () => {
  const own = [{ dimension: 'host', value: 'h', affected: 1, population: 1 }];
  expect([1, 2, 3].map((affected) => rankFactors(own, { affected, population: 4 }).length)).toEqual([1, 0, 0]);
});
