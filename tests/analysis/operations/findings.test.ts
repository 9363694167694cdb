import { beforeEach, expect, test } from 'vitest';
import { findOperations, operationsQuery } from '@/lib/analysis/operations/find-operations';
import { listNeeds, needsQuery } from '@/lib/analysis/operations/needs/list-needs';
import { reviewMissed } from '@/lib/analysis/operations/needs/review-commits';
import { settleNeed, settleOperation } from '@/lib/analysis/operations/needs/settle';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { defaultDriver, describeDb } from '@/tests/support/databases';
import { type Fleet, openFleet, operation } from '@/tests/support/fleet';
import { untilBlocked } from '@/tests/support/locks';

describeDb('findings', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  const doubt = (seconds: number, more = {}) =>
    operation(seconds, 'error', { operation_id: 'op', commit_state: 'unknown', error_retryable: true, ...more });
  const maybe = (seconds: number) => doubt(seconds, { commit_state: undefined });
  const story = async () =>
    (await findOperations(fleet.db, fleet.env, operationsQuery.parse({ id: 'op' }))).operations[0];
  const queue = async (query = {}) => (await listNeeds(fleet.db, fleet.env, needsQuery.parse(query))).needs;
  const state = async () => [(await story()).advice.verdict, (await queue()).length];
  const shown = ({ seen, findings }) => ({ seen, findings_read: findings.length });
  const settle = (by: string, result: string, more = {}, db = fleet.db) =>
    settleOperation(
      db,
      fleet.env,
      { workspace_id: 'ws', ref: 'id:op', result, note: `${by} looked.`, ...more },
      { by, at: fleet.now() },
    );
  const [OPEN, SAFE] = [
    ['inspect_first', 1],
    ['safe_to_retry', 0],
  ];

  test.each([
    ['an earlier stamp', doubt(-90)],
    ['the same stamp', doubt(-60, { duration_ms: 1 })],
    ['a later stamp', doubt(-2)],
    ['no commit state', maybe(-2)],
  ])('an attempt with %s is not covered, whether it comes during the check or after', async (_, unseen) => {
    await fleet.send(doubt(-60));
    const opened = shown(await story());
    await fleet.send(unseen);
    expect(await settle('Ann', 'not_committed', opened)).toMatchObject({ open: true, findings: [{ by: 'Ann' }] });
    expect(await state()).toEqual(OPEN);

    await settle('Ann', 'not_committed', shown((await queue())[0]));
    expect(await state()).toEqual(SAFE);
    await fleet.send({ ...unseen, duration_ms: 2 });
    expect(await state()).toEqual(OPEN);
  });

  test('an attempt that wrote nothing leaves a finding standing', async () => {
    await fleet.send(doubt(-60));
    const opened = shown(await story());
    await fleet.send(doubt(-2, { commit_state: 'not_committed' }));
    await settle('Ann', 'not_committed', opened);
    expect(await state()).toEqual(SAFE);
  });

  test('a new attempt counts even among too many to show', async () => {
    await fleet.send(Array.from({ length: 120 }, (_, n) => doubt(-n)));
    await settle('Ann', 'not_committed');
    expect(await state()).toEqual(SAFE);
    await fleet.send(doubt(-500));
    expect(await state()).toEqual(OPEN);
  });

  test('and even after retention has dropped it', async () => {
    fleet = await openFleet(await context.open());
    await fleet.send(doubt(-60));
    await fleet.runUntil(5 * 86_400);
    await settle('Ann', 'not_committed');
    await fleet.send(maybe(-90));
    await fleet.runUntil((fleet.settings.eventDays + 2) * 86_400);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    await fleet.send(doubt(fleet.settings.eventDays * 86_400, { commit_state: 'not_committed' }));
    expect(await state()).toEqual(OPEN);
    await settle('Ann', 'not_committed', shown(await story()));
    expect(await state()).toEqual(SAFE);
  });

  test('the second person must read the first finding before replacing it, and both are kept', async () => {
    await fleet.send(doubt(-60));
    const opened = shown(await story());
    const { id } = await settle('Ann', 'committed', opened);
    await expect(settle('Bo', 'not_committed', opened)).rejects.toMatchObject({
      status: 409,
      message: expect.stringMatching(/^Ann/),
    });
    expect(await state()).toEqual(['do_not_retry', 0]);
    await settle('Bo', 'not_committed', shown((await queue({ id }))[0]));
    expect(await story()).toMatchObject({
      advice: { verdict: 'safe_to_retry' },
      findings: [
        { result: 'committed', by: 'Ann', note: 'Ann looked.' },
        { result: 'not_committed', by: 'Bo' },
      ],
    });
  });

  test('a caller that does not say what it read can correct itself, but only dispute another’s “committed”', async () => {
    await fleet.send(doubt(-60));
    await settle('Ann', 'committed');
    for (const _ of [1, 2]) await settle('Bo', 'not_committed');
    expect(await state()).toEqual(OPEN);
    expect((await story()).advice.reason).toContain('disagree');
    await settle('Ann', 'not_committed');
    expect(await state()).toEqual(SAFE);
  });

  test('a recovery entry reopens with any newer list, even one stamped before the finding', async () => {
    const list = (seconds: number) =>
      operation(seconds, 'success', { recovery: [{ commit_id: 'c', state: 'Applying' }] });
    const record = (item) =>
      settleNeed(
        fleet.db,
        fleet.env,
        { id: item.id, result: 'committed', note: '', ...shown(item) },
        { by: 'Ann', at: fleet.now() },
      );
    await fleet.send(list(-60));
    const [opened] = await queue();
    await fleet.send(list(-50));
    expect(await record(opened)).toMatchObject({ open: true });
    expect(await record((await queue())[0])).toMatchObject({ open: false });
    await fleet.send(list(-40));
    expect(await queue()).toHaveLength(1);
  });

  // The embedded database runs one transaction at a time.
  const race = test.runIf(defaultDriver() === 'PostgreSQL');

  race.each([
    ['a queued operation', doubt(-60)],
    ['one in no queue', maybe(-60)],
  ])('of two findings at once on %s, the second is refused', async (_, first) => {
    await fleet.send(first);
    const opened = shown(await story());
    let second: Promise<unknown>;
    await fleet.db.transaction(async (tx) => {
      await settle('Ann', 'committed', opened, tx);
      second = settle('Bo', 'not_committed', opened).catch((error) => error);
      await untilBlocked(fleet.db);
    });
    expect(await second).toMatchObject({ status: 409 });
    expect(await story()).toMatchObject({ advice: { verdict: 'do_not_retry' }, findings: [{ by: 'Ann' }] });
  });

  race.each([
    ['an unknown commit', doubt(-90)],
    ['a possible write', maybe(-90)],
  ])('%s that arrives during a finding’s transaction reopens the item', async (_, unseen) => {
    await fleet.send(doubt(-60));
    let sending: Promise<unknown>;
    await fleet.db.transaction(async (tx) => {
      await settle('Ann', 'not_committed', {}, tx);
      sending = fleet.send(unseen);
      await untilBlocked(fleet.db);
    });
    await sending;
    expect(await state()).toEqual(OPEN);
  });

  race('so does one that is stored before the finding’s new item can be seen', async () => {
    await fleet.send(maybe(-60));
    await fleet.db.transaction(async (tx) => {
      await settle('Ann', 'not_committed', {}, tx);
      await fleet.send(maybe(-90));
    });
    expect((await story()).advice.verdict).toBe('inspect_first');
    await reviewMissed(fleet.db, fleet.now(), fleet.now() - 1000);
    expect(await state()).toEqual(OPEN);
  });
});
