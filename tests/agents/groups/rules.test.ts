import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { listRuns, runsQuery } from '@/lib/agents/groups/list-runs';
import { readAgent } from '@/lib/agents/liveness/read-agent';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { onlineQuery, readOnline } from '@/lib/analysis/recovery/read-online';
import { listWorkspaces, workspacesQuery } from '@/lib/analysis/workspaces/list-workspaces';
import { openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, operation, reconnect, refused } from '@/tests/support/fleet';

const stop = { stopping: true };
const crash = { stopping: true, exit_code: 1 };
const pod = (agent_id: string, from: number, to: number, fields = {}) => beats(from, to, { agent_id, ...fields });

const states = async (fleet: Fleet) =>
  Object.fromEntries((await fleet.agents()).agents.map(({ agent_id, state }) => [agent_id, state]));
const spans = async (fleet: Fleet) =>
  (await fleet.outages({ from: at(-500_000) }))
    .map(({ started_at, ended_at, ending }) => [started_at, ended_at, ending])
    .reverse();
const status = async (fleet: Fleet) => (await fleet.groups())[0].status;

async function incidents(fleet: Fleet, query = {}) {
  await trackIncidents(fleet.db, fleet.now());
  await trackAlerts(fleet.db, fleet.now());
  return (await listIncidents(fleet.db, fleet.env, incidentsQuery.parse(query))).incidents;
}

describeDb('laptops', (context) => {
  test('sleep is away and pages nobody, but one that is refused or crashes does', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ may_sleep: true });
    await fleet.send([beat(0), ...pod('awake', -300, 0, refused), beat(0, { agent_id: 'broken', ...crash })]);
    await fleet.observeUntil(100);
    await fleet.send(pod('awake', 30, 90, refused));
    expect(await states(fleet)).toEqual({ scout: 'away', awake: 'stuck', broken: 'failed' });
    expect(await incidents(fleet)).toMatchObject([{ size: 2, counts: { away: 0 } }]);
  });

  test('a group applies to the past, even once the heartbeats are gone, and removing it undoes that', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([
      ...[...beats(-9000, -8940), reconnect(-8000, 'success')],
      ...[beat(-7970, refused), beat(-7000, refused), beat(-6970)],
      ...[...beats(-6940, -6910, refused), reconnect(-6000, 'failed'), reconnect(-5990, 'success')],
    ]);
    const before = await spans(fleet);
    expect(before).toHaveLength(4);
    await fleet.db.execute(sql`delete from signals`);

    await fleet.group({ may_sleep: true });
    expect(await spans(fleet)).toEqual([
      [at(-6940), at(-6880), 'stopped'],
      [at(-6000), at(-5990), 'recovered'],
    ]);
    await fleet.ungroup();
    expect(await spans(fleet)).toEqual(before);
    expect(await fleet.agent()).toMatchObject({ state: 'silent', group: null });
  });

  test('one that wakes and is refused is offline only from then on', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ may_sleep: true });
    await fleet.send([beat(-9000), ...beats(-30, 0, refused)]);
    expect(await fleet.agent()).toMatchObject({ state: 'reconnecting', offline_since: at(-30), http_status: 503 });
  });

  test('naps are no flapping, but real outages between them are', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([-1000, -800, -600, -400, -200, -50].map((seconds) => beat(seconds)));
    expect((await fleet.agent()).flags).toEqual(['flapping']);
    await fleet.group({ may_sleep: true });
    await fleet.send([-40, -30, -20].flatMap((seconds) => [reconnect(seconds, 'failed'), beat(seconds + 1)]));
    expect((await fleet.agent()).flags).toEqual([]);
    await fleet.send([reconnect(-5, 'failed')]);
    expect((await fleet.agent()).flags).toEqual(['flapping']);
  });
});

describeDb('expected agents', (context) => {
  test('one that never starts, or stays stopped, is missing after its grace in observed time', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({
      match: { workspace_id: 'ws', labels: { a: 'b' } },
      expect: ['scout', 'archivist'],
      owner: 'docs',
    });
    await fleet.send(beat(0, stop));
    await fleet.observeUntil(200);
    await fleet.downUntil(5000);
    await fleet.observeUntil(5099);
    expect(await states(fleet)).toEqual({ scout: 'stopped' });
    await fleet.observeUntil(5100);
    expect((await fleet.agents()).agents).toMatchObject([
      {
        agent_id: 'archivist',
        state: 'missing',
        since: at(0),
        owner: 'docs',
        last_reported_at: null,
        next_step: 'find_missing',
      },
      { agent_id: 'scout', state: 'missing', since: at(0), group: null },
    ]);
    expect(await incidents(fleet, { owner: 'docs' })).toMatchObject([{ owner: 'docs', plights: { missing: 1 } }]);

    await fleet.ungroup();
    expect(await states(fleet)).toEqual({ scout: 'stopped', archivist: 'retired' });
    expect(await incidents(fleet)).toMatchObject([{ resolution: 'ended' }, { resolution: 'ended' }]);
  });

  test('saving again keeps the clock, a first heartbeat is taken, and a name taken off the list leaves nothing', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ expect: ['scout', 'typo', 'gone'] });
    await fleet.observeUntil(300);
    await fleet.group({ expect: ['scout', 'gone', 'new'] });
    await fleet.retire('gone');
    expect(await states(fleet)).toEqual({ scout: 'missing', gone: 'retired' });
    await fleet.restore('gone');
    await fleet.send(beat(300));
    expect(await states(fleet)).toEqual({ scout: 'online', gone: 'missing' });
  });
});

describeDb('retire_after_s', (context) => {
  test('retires in observed time, ends the outage, and spares the expected', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ retire_after_s: 600, expect: ['kept'] });
    await fleet.send([beat(0), beat(0, { agent_id: 'kept' })]);
    await fleet.runUntil(100);
    await fleet.downUntil(1100);
    await fleet.observeUntil(1599);
    expect(await states(fleet)).toEqual({ scout: 'silent', kept: 'silent' });
    await fleet.observeUntil(1600);
    expect(await states(fleet)).toEqual({ scout: 'retired', kept: 'silent' });
    await fleet.applyGroups();
    const ended = { agent_id: 'scout', started_at: at(30), ended_at: at(1600), ending: 'stopped' };
    expect(await fleet.outages({ agent_id: 'scout' })).toMatchObject([ended]);

    await fleet.runUntil(2000);
    await fleet.send(beat(2000));
    expect(await fleet.outages({ agent_id: 'scout' })).toMatchObject([ended]);
    expect(await states(fleet)).toEqual({ scout: 'online', kept: 'silent' });
  });

  test('makes room for new agents', async () => {
    const fleet = await openFleet(context.db);
    fleet.settings.maxAgents = 1;
    await fleet.group({ retire_after_s: 600 });
    await fleet.send(beat(-600));
    expect(await fleet.send(beat(0, { agent_id: 'next' }))).toMatchObject({ accepted: 1 });
  });
});

describeDb('pools', (context) => {
  test('replaced and crashed pods are no trouble, and leave no outage', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ min_online: 1 });
    await fleet.send([...pod('killed', -900, -600), ...pod('new', -600, 0), beat(0, { agent_id: 'oom', ...crash })]);
    expect(await states(fleet)).toEqual({ killed: 'away', oom: 'away', new: 'online' });
    expect([await status(fleet), await spans(fleet), await incidents(fleet)]).toEqual(['ok', [], []]);
  });

  test('is short after its grace with no job alive, pages once, and resolves 2 minutes after it is whole', async () => {
    const fleet = await openFleet(context.db);
    const slow = { interval_ms: 3_600_000 };
    await fleet.group({ min_online: 2 });
    await fleet.send([beat(-900, slow), ...pod('other', -900, -30), beat(0, { agent_id: 'other', ...stop })]);
    await fleet.observeUntil(100);
    await fleet.downUntil(1100);
    await fleet.observeUntil(1299);
    expect([await status(fleet), await incidents(fleet)]).toEqual(['ok', []]);
    await fleet.observeUntil(1300);
    expect(await status(fleet)).toBe('short');
    expect([await fleet.agents(), await fleet.agents({ owner: 'other' })]).toMatchObject([
      { short_pools: ['team'] },
      { short_pools: [] },
    ]);
    const { workspaces } = await listWorkspaces(fleet.db, fleet.env, workspacesQuery.parse({}), fleet.now());
    expect(workspaces).toMatchObject([{ status: 'failing', reasons: [{ kind: 'short_pools' }] }]);
    await incidents(fleet);
    expect(await incidents(fleet, { group: 'team' })).toMatchObject([
      {
        kind: 'agents',
        status: 'open',
        title: 'The pool team has too few agents online',
        summary: 'Online: 1. The pool needs 2.',
      },
    ]);

    await fleet.send(beat(1300, { agent_id: 'third', ...slow }));
    expect([await status(fleet), await incidents(fleet)]).toMatchObject(['ok', [{ status: 'open' }]]);
    await fleet.observeUntil(1420);
    expect(await incidents(fleet)).toMatchObject([{ status: 'resolved' }]);
  });

  test('pods that take turns are short, however many there were', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ min_online: 2 });
    for (let n = 0; n < 6; n++)
      await fleet.send([beat(n * 60 - 360, { agent_id: n }), beat(n * 60 - 310, { agent_id: n, ...crash })]);
    expect(await status(fleet)).toBe('short');
    await incidents(fleet);
    await fleet.group({ retire_after_s: 1 });
    expect(await incidents(fleet)).toMatchObject([{ resolution: 'rule_changed' }]);
  });

  test('a new pool, and one that Rollcall could not hear, are not short', async () => {
    const fleet = await openFleet(context.db);
    expect(await fleet.group({ min_online: 1 })).toMatchObject({ status: 'ok' });
    expect(await fleet.group({ min_online: 1, grace_s: 0 })).toMatchObject({ status: 'short' });
    await fleet.send(beat(0));
    await fleet.downUntil(1000);
    expect(await status(fleet)).toBe('ok');
    await fleet.observeUntil(1091);
    expect(await status(fleet)).toBe('short');
  });

  test('online members over time leave out those in an outage', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group({ min_online: 2 });
    await fleet.send([
      ...pod('steady', -330, 0),
      ...[...pod('refused', -330, -240), ...pod('refused', -210, -150, refused), ...pod('refused', -120, 0)],
      ...[...pod('stopped', -330, -60), beat(-50, { agent_id: 'stopped', ...stop })],
    ]);
    const query = onlineQuery.parse({ from: at(-420), to: at(60), bucket: 'minute' });
    const { buckets, min_online } = await readOnline(fleet.db, fleet.env, 'team', query, fleet.now());
    expect(min_online).toBe(2);
    expect(buckets.map(({ fewest, most }) => `${fewest}-${most}`).join(' ')).toBe(
      'null-null 3-3 3-3 2-3 2-2 3-3 2-3 null-null',
    );
  });
});

describeDb('channels', (context) => {
  test('hear of a short pool in their workspace, and of a missing agent, but not of one that is away', async () => {
    const { fleet, step, hook } = await openRig(context.db, { alerts: true });
    const [ours, theirs] = [await hook({ workspaces: ['ws'] }), await hook({ workspaces: ['other'] })];
    await fleet.group({ min_online: 1, grace_s: 60 });
    await fleet.group({ match: { workspace_id: 'other' }, expect: ['archivist'], grace_s: 200 }, 'fixed');
    await step(0, beat(0));
    await step(149);
    expect(ours.reasons()).toEqual([]);
    await step(151);
    await step(200, beat(200, { agent_id: 'new', interval_ms: 3_600_000 }));
    await step(320);
    expect(ours.bodies().map(({ data }) => [data.reason, data.incident.summary])).toEqual([
      ['opened', 'Online: 0. The pool needs 1.'],
      ['resolved', 'Online: 1. The pool needs 1.'],
    ]);
    expect(theirs.bodies()).toMatchObject([{ data: { incident: { title: 'archivist went missing in other' } } }]);
  });
});

describeDb('schedules', (context) => {
  const hourly = { schedule: { cron: '0 * * * *', max_run_s: 600 } };

  test('a skipped run is missing after its grace, and an early one counts', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group(hourly);
    await fleet.send([
      beat(-7190, stop),
      beat(-3661, { agent_id: 'too-early', ...stop }),
      beat(-60, { agent_id: 'early', ...stop }),
    ]);
    await fleet.send(beat(-3590, { agent_id: 'late', ...stop }));
    await fleet.observeUntil(100);
    await fleet.downUntil(1100);
    await fleet.observeUntil(1299);
    expect(await states(fleet)).toEqual({
      scout: 'missing',
      'too-early': 'missing',
      early: 'stopped',
      late: 'stopped',
    });
    await fleet.observeUntil(1300);
    expect(await states(fleet)).toMatchObject({ early: 'stopped', late: 'missing' });
    expect((await fleet.agents({ agent_id: 'scout' })).agents).toMatchObject([{ since: at(-3600), flags: [] }]);
    expect(await incidents(fleet)).toMatchObject([{ plights: { missing: 3 } }]);
  });

  test('a run that outlasts its limit is stalled, and so is a member by its group’s own threshold', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([...beats(-630, 0), ...pod('hung', -30, 0, { no_progress_ms: 20_000 }), ...pod('fine', -600, 0)]);
    await fleet.group({ ...hourly, stall_after_s: 15 });
    expect((await fleet.agents()).agents).toMatchObject([
      { agent_id: 'scout', state: 'stalled', since: at(-30) },
      { agent_id: 'hung', state: 'stalled', since: at(-5) },
      { state: 'online' },
    ]);
  });

  test('runs are listed with exit code and duration, page by page', async () => {
    const fleet = await openFleet(context.db);
    await fleet.group(hourly);
    const unnamed = { agent_id: 'plain', instance_id: null };
    await fleet.send([
      ...[beat(-10_790), beat(-10_780, { ...stop, exit_code: 0 }), beat(-10_779)],
      ...[
        beat(-7190, { instance_id: 'b', stopping: true, exit_code: 137 }),
        ...beats(-3590, -3560, { instance_id: 'c' }),
      ],
      ...[
        beat(-20, { instance_id: 'd' }),
        beat(-3620, unnamed),
        beat(-3615, { ...unnamed, ...stop }),
        beat(-10, unnamed),
      ],
    ]);
    const page = (query = {}) =>
      listRuns(fleet.db, fleet.env, 'team', runsQuery.parse({ limit: 4, ...query }), fleet.now());
    const first = await page();
    const runs = [...first.runs, ...(await page({ cursor: first.next_cursor })).runs];
    expect(runs.map((run) => [run.instance_id, run.outcome, run.exit_code, run.duration_ms, run.due_at])).toEqual([
      [null, 'running', null, 0, at(0)],
      ['d', 'running', null, 0, at(0)],
      ['c', 'silent', null, 30_000, at(-3600)],
      [null, 'stopped', null, 5000, at(-3600)],
      ['b', 'failed', 137, null, at(-7200)],
      ['a', 'stopped', 0, 10_000, at(-10_800)],
    ]);
  });
});

describeDb('a silent agent', (context) => {
  test('says when an operation last named it', async () => {
    const fleet = await openFleet(context.db);
    const read = () => readAgent(fleet.db, { env: fleet.env, workspace_id: 'ws', agent_id: 'scout' }, fleet.now());
    await fleet.send([beat(-600), operation(-590, 'success', { agent_id: 'scout' }), operation(-5, 'success')]);
    expect(await read()).toMatchObject({ last_operation_at: null });
    await fleet.send(operation(-20, 'success', { agent_id: 'scout' }));
    expect(await read()).toMatchObject({ agent: { state: 'silent' }, last_operation_at: at(-20) });
  });
});
