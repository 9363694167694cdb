import { beforeEach, expect, test } from 'vitest';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, reconnect, refused } from '@/tests/support/fleet';

const b = { instance_id: 'b' };
const stop = { stopping: true };
const crash = { stopping: true, exit_code: 1 };
const blips = (count: number) => beats(-60 * count, 0).map((one, n) => (n % 2 ? { ...one, ...refused } : one));
const outage = (from: number, to: number | null, ending: string, more = {}) => ({
  started_at: at(from),
  ended_at: to === null ? null : at(to),
  ending,
  ...more,
});

/** Name, signals, the state and flags at second 0, and the outages, newest first. */
const HISTORIES: [string, object[], string, string[], object[]][] = [
  ['one failed heartbeat is a blip', [beat(-60), beat(-30, refused), beat(0)], 'online', [], []],
  ['two are an outage', [beat(-60), ...beats(-30, 0, refused)], 'reconnecting', [], [outage(-30, null, 'open')]],
  [
    'a failed heartbeat and a rejoin are one too',
    [beat(-60), beat(-30, refused), reconnect(-20, 'success')],
    'online',
    [],
    [outage(-30, -20, 'recovered', { attempts: 1 })],
  ],
  ['a heartbeat in flight does not undo a stop', [beat(-630), beat(-600, stop), beat(-570)], 'stopped', [], []],
  ['one that comes over an interval later does', [beat(-60), beat(-40, stop), beat(-9)], 'online', [], []],
  [
    'and so does a later generation',
    [beat(-9, { ...stop, generation: 1 }), beat(-8, { generation: 2 })],
    'online',
    [],
    [],
  ],
  [
    'and one with no instance id',
    [beat(-9, { ...stop, instance_id: null }), beat(-8, { instance_id: null })],
    'online',
    [],
    [],
  ],
  [
    'a generation counter that starts again hides no failure',
    [
      beat(-300, { generation: 3 }),
      ...beats(-270, -150, { generation: 1 }),
      ...beats(-120, 0, { generation: 1, ...refused }),
    ],
    'stuck',
    ['not_retrying'],
    [outage(-120, null, 'open')],
  ],
  ['a deploy with an overlap is no duplicate', [beat(-40), beat(-30, b), beat(-10), beat(-5, stop)], 'online', [], []],
  [
    'nor is one that is rolled back',
    [beat(-40), beat(-30, b), beat(-10), beat(-5, { ...b, ...stop }), beat(0)],
    'online',
    [],
    [],
  ],
  [
    'a crash opens an outage at once, and never turns silent',
    [beat(-630), beat(-600, crash), beat(-599)],
    'failed',
    [],
    [outage(-600, null, 'open')],
  ],
  [
    'a heartbeat of the same moment hides no crash',
    [beat(-9, { ...crash, instance_id: null }), beat(-9, { instance_id: null })],
    'failed',
    [],
    [{}],
  ],
  [
    'an outage that ends as it begins leaves room for a crash',
    [reconnect(-9, 'failed'), beat(-9, stop), beat(-9, { ...b, ...crash })],
    'failed',
    ['never_joined'],
    [outage(-9, null, 'open')],
  ],
  [
    'a stop hides no crash that follows it',
    [beat(-20), beat(-10, stop), beat(-9, crash), beat(-8, crash), beat(-7)],
    'failed',
    [],
    [outage(-9, null, 'open')],
  ],
  [
    'nor one of the same moment',
    [beat(-20), beat(-9, crash), beat(-9, stop)],
    'failed',
    [],
    [outage(-9, null, 'open')],
  ],
  [
    'a stop hides no crash before it',
    [beat(-20), beat(-10, crash), beat(-9, stop)],
    'failed',
    [],
    [outage(-10, null, 'open')],
  ],
  [
    'a crash after a stop does not fail the next process',
    [beat(-20), beat(-10, stop), beat(-9, b), beat(-8, crash)],
    'online',
    [],
    [],
  ],
  ['an exit code of 0 is a stop', [beat(-20), beat(-9, { ...stop, exit_code: 0 })], 'stopped', [], []],
  ['a restart ends a crash', [beat(-20), beat(-10, crash), beat(0, b)], 'online', [], [outage(-10, 0, 'restarted')]],
  [
    'the old process’s crash does not fail its successor',
    [beat(-40), beat(-20, b), beat(-10, crash)],
    'online',
    [],
    [],
  ],
  [
    'four crashes are a crash loop',
    [1, 2, 3, 4].map((n) => beat(n * 10 - 50, { instance_id: n, ...crash })),
    'failed',
    ['never_joined', 'crash_loop'],
    [outage(-40, null, 'open')],
  ],
  ['10 minutes without progress is a stall', [beat(-9, { no_progress_ms: 600_000 })], 'stalled', [], []],
  ['less is not', [beat(-9, { no_progress_ms: 599_999 })], 'online', [], []],
  ['a heartbeat that does not say ends a stall', [beat(-9, { no_progress_ms: 600_000 }), beat(0)], 'online', [], []],
  ['five blips are intermittent', blips(5), 'online', ['intermittent'], []],
  ['four are not', blips(4), 'online', [], []],
  ['a watcher that could not ask', [beat(-30), beat(0, { reason: 'unverified' })], 'online', ['unverified'], []],
  ['a first join is none', [reconnect(-5, 'success')], 'online', [], []],
  [
    'just under 4 intervals offline is reconnecting',
    beats(-119, -29, refused),
    'reconnecting',
    ['never_joined'],
    [outage(-119, null, 'open')],
  ],
  [
    '4 intervals offline is stuck',
    [beat(-150), ...beats(-120, 0, refused)],
    'stuck',
    ['not_retrying'],
    [outage(-120, null, 'open', { first_reason: 'heartbeat_failed' })],
  ],
  [
    'a long backoff is still retrying',
    [reconnect(-300, 'failed', { retry_in_ms: 301_000 }), ...beats(-270, 0, refused)],
    'stuck',
    ['never_joined'],
    [{ attempts: 1 }],
  ],
  [
    'a backoff that has passed is not',
    [reconnect(-300, 'failed', { retry_in_ms: 299_000 }), ...beats(-270, 0, refused)],
    'stuck',
    ['never_joined', 'not_retrying'],
    [{ attempts: 1 }],
  ],
  ['giving up is stuck at once', [beat(-9), reconnect(-5, 'gave_up')], 'stuck', ['gave_up'], [{ gave_up: true }]],
  ['exactly 3 intervals is not overdue', [beat(-90)], 'online', [], []],
  ['any longer is silent', [beat(-90.001)], 'silent', [], [outage(-60.001, null, 'open')]],
  [
    'silence after a failed heartbeat dates from it',
    [beat(-230), beat(-200, refused)],
    'silent',
    [],
    [outage(-200, null, 'open')],
  ],
  ['the latest interval holds', [beat(-500, { interval_ms: 100_000 }), beat(-250)], 'online', [], []],
  ['a new process is a restart', [beat(-200), beat(0, b)], 'online', [], [outage(-170, 0, 'restarted')]],
  [
    'so is one that fails before it joins',
    [beat(-30), reconnect(-20, 'failed', b), reconnect(-10, 'success', b)],
    'online',
    [],
    [outage(-20, -10, 'restarted', { attempts: 2 })],
  ],
  [
    'after a stop, the outage is the new process’s own',
    [beat(-30, { stopping: true }), reconnect(-20, 'failed', b), beat(-10, b)],
    'online',
    [],
    [outage(-20, -10, 'recovered')],
  ],
  [
    'a stop ends an outage',
    [beat(-500), reconnect(-490, 'failed'), beat(-480, { stopping: true })],
    'stopped',
    [],
    [outage(-490, -480, 'stopped')],
  ],
  [
    'at one time, failed counts before accepted',
    [beat(-5), reconnect(-5, 'failed')],
    'online',
    [],
    [outage(-5, -5, 'recovered')],
  ],
  [
    'an old generation changes nothing',
    [beat(-50, { generation: 2 }), reconnect(-9, 'gave_up', { generation: 1 })],
    'online',
    [],
    [],
  ],
  [
    'the old process’s stop does not stop its successor',
    [beat(-40), beat(-20, b), beat(-10, { stopping: true })],
    'online',
    [],
    [],
  ],
  [
    'a successor that has stopped holds no place',
    [beat(-40), beat(-30, b), beat(-20, { ...b, stopping: true }), reconnect(-10, 'failed')],
    'reconnecting',
    [],
    [outage(-10, null, 'open')],
  ],
  ['duplicate processes alternate', [beat(-40), beat(-30, b), beat(-10)], 'online', ['duplicate'], []],
  [
    'four fresh processes are a crash loop',
    [1, 2, 3, 4].map((n) => beat(n * 10 - 50, { instance_id: n })),
    'online',
    ['crash_loop'],
    [],
  ],
  [
    'unless they stopped',
    [1, 2, 3, 4].flatMap((n) => [
      beat(n * 10 - 50, { instance_id: n }),
      beat(n * 10 - 49, { instance_id: n, stopping: true }),
    ]),
    'stopped',
    [],
    [],
  ],
  [
    'four outages are flapping',
    [1, 2, 3, 4].flatMap((n) => [reconnect(n * 10 - 50, 'failed'), beat(n * 10 - 45)]),
    'online',
    ['flapping'],
    [{}, {}, {}, {}],
  ],
  [
    'dropped controls are flagged',
    [reconnect(-9, 'success', { controls_dropped: 2 }), beat(0)],
    'online',
    ['controls_dropped'],
    [],
  ],
  [
    'until a clean rejoin',
    [reconnect(-9, 'success', { controls_dropped: 2 }), reconnect(0, 'success')],
    'online',
    [],
    [],
  ],
  ['a time far ahead is a skewed clock', [beat(3600)], 'online', ['clock_skew'], []],
  [
    'an outage belongs to the release at its start',
    [beat(-200, { release: 'r1' }), beat(0, { ...b, release: 'r2' })],
    'online',
    [],
    [{ release: 'r1' }],
  ],
];

describeDb('liveness', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });

  test.each(HISTORIES)('%s', async (_, signals, state, flags, outages) => {
    expect(await fleet.send(signals)).toMatchObject({ accepted: signals.length });
    expect(await fleet.agent()).toMatchObject({ state, flags });
    expect(await fleet.outages()).toMatchObject(outages);
  });

  test('an agent falls silent with no event at all, and its backlog undoes the outage', async () => {
    await fleet.send(beat(0));
    await fleet.runUntil(200);
    expect(await fleet.agent()).toMatchObject({ state: 'silent', since: at(30) });
    expect(await fleet.outages()).toMatchObject([outage(30, null, 'open')]);
    await fleet.send(beats(30, 180));
    expect(await fleet.agent()).toMatchObject({ state: 'online', since: at(0) });
    expect(await fleet.outages()).toEqual([]);
  });

  test('flags wear off with time', async () => {
    await fleet.send([beat(-40), beat(-30, b), beat(-10, { interval_ms: 3_600_000 })]);
    expect((await fleet.agents({ flag: 'duplicate' })).total).toBe(1);
    await fleet.runUntil(600);
    expect(await fleet.agent()).toMatchObject({ flags: [] });
    expect((await fleet.agents({ flag: 'duplicate' })).total).toBe(0);
  });

  test('Rollcall’s downtime is not blamed on the fleet', async () => {
    await fleet.send(beat(0));
    await fleet.downUntil(3600);
    expect(await fleet.agent()).toMatchObject({ state: 'unknown' });
    await fleet.runUntil(3620);
    await fleet.send(beat(3620));
    expect(await fleet.agents()).toMatchObject({ counts: { online: 1 }, unobserved: [{ from: at(0), to: at(3600) }] });
    expect(await fleet.outages()).toEqual([]);
  });

  test('restarts do not reset a deadline', async () => {
    await fleet.send(beat(0));
    await fleet.runUntil(60);
    await fleet.downUntil(1000);
    await fleet.runUntil(1020);
    await fleet.downUntil(2000);
    await fleet.runUntil(2010);
    expect(await fleet.agent()).toMatchObject({ state: 'unknown' });
    await fleet.runUntil(2011);
    expect(await fleet.agent()).toMatchObject({ state: 'silent' });
    expect(await fleet.outages()).toMatchObject([outage(30, null, 'open')]);
  });

  test('dead background work leaves nothing green', async () => {
    await fleet.send(beat(0));
    fleet.jumpTo(100);
    expect(await fleet.agents()).toMatchObject({ observing: false, counts: { online: 0, unknown: 1 } });
  });

  test('retiring ends the outage, failures change nothing, and undoing it brings all back', async () => {
    await fleet.send([beat(-40), reconnect(-30, 'failed')]);
    expect(await fleet.retire()).toEqual({ changed: 1 });
    expect(await fleet.retire()).toEqual({ changed: 0 });
    await fleet.runUntil(20);
    await fleet.send(reconnect(10, 'gave_up'));
    expect(await fleet.agent()).toMatchObject({ state: 'retired', since: at(0), flags: [], reason: null });
    expect(await fleet.outages()).toMatchObject([outage(-30, 0, 'stopped', { attempts: 1 })]);
    await fleet.restore();
    expect(await fleet.agent()).toMatchObject({ state: 'stuck', flags: ['gave_up'] });
    expect(await fleet.outages()).toMatchObject([outage(-30, null, 'open', { attempts: 2 })]);
  });

  test('only an accepted signal after its retirement brings an agent back', async () => {
    await fleet.send(beat(-300));
    await fleet.retire();
    await fleet.runUntil(500);
    await fleet.send(beat(-290));
    expect(await fleet.agent()).toMatchObject({ state: 'retired' });
    await fleet.send(beat(500));
    expect(await fleet.agent()).toMatchObject({ state: 'online', since: at(500) });
    expect(await fleet.outages()).toMatchObject([outage(-260, 0, 'stopped')]);
  });

  test('an agent that is online but in doubt is counted, and comes before the healthy ones', async () => {
    await fleet.send([beat(-50, { agent_id: 'well' }), beat(-40), beat(-30, b), beat(-10)]);
    expect(await fleet.agents()).toMatchObject({
      doubts: { duplicate: 1, flapping: 0 },
      agents: [{ agent_id: 'scout' }, { agent_id: 'well' }],
    });
  });

  test('the list pages worst first, and its counts ignore the state filter', async () => {
    await fleet.send([
      beat(0, { agent_id: 'fine', host: '100%' }),
      beat(-200, { agent_id: 'quiet' }),
      beat(-900, { agent_id: 'quieter' }),
      reconnect(0, 'gave_up', { agent_id: 'stuck' }),
    ]);
    const first = await fleet.agents({ limit: '2' });
    const second = await fleet.agents({ limit: '2', cursor: first.next_cursor ?? '' });
    expect([...first.agents, ...second.agents].map(({ agent_id }) => agent_id)).toEqual([
      'stuck',
      'quieter',
      'quiet',
      'fine',
    ]);
    expect(second.next_cursor).toBeNull();
    expect(await fleet.agents({ state: 'silent' })).toMatchObject({
      total: 2,
      counts: { stuck: 1, silent: 2, online: 1 },
    });
    expect((await fleet.agents({ q: '%' })).agents).toMatchObject([{ agent_id: 'fine' }]);
  });
});
