import { beforeEach, expect, test } from 'vitest';
import { readAgent } from '@/lib/agents/liveness/read-agent';
import { findOperations, operationsQuery } from '@/lib/analysis/operations/find-operations';
import { listNeeds, needsQuery } from '@/lib/analysis/operations/needs/list-needs';
import { settleNeed, settleOperation } from '@/lib/analysis/operations/needs/settle';
import { search } from '@/lib/analysis/search/search';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { describeDb } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, operation, retry } from '@/tests/support/fleet';

describeDb('operations and what needs a person', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  const find = async (query: object) =>
    (await findOperations(fleet.db, fleet.env, operationsQuery.parse(query))).operations;
  const needs = async (status = 'open') => (await listNeeds(fleet.db, fleet.env, needsQuery.parse({ status }))).needs;
  const signed = () => ({ by: 'Admin', at: fleet.now() });
  const settle = async (result: string) =>
    settleNeed(fleet.db, fleet.env, { id: (await needs())[0].id, result, note: 'Looked.' }, signed());
  const doubt = (seconds: number, more = {}) =>
    operation(seconds, 'error', { operation_id: 'op', commit_state: 'unknown', ...more });
  const status = (seconds: number, states: Record<string, string>) =>
    operation(seconds, 'success', {
      recovery: Object.entries(states).map(([commit_id, state]) => ({ commit_id, state })),
    });

  test('an agent counts the unknown commits that name it, until they are settled', async () => {
    const count = async (agent_id) =>
      (await readAgent(fleet.db, { env: fleet.env, workspace_id: 'ws', agent_id }, fleet.now())).agent
        .unsettled_operations;
    const held = async () => [await count('scout'), await count('twin')];
    await fleet.send([beat(0), beat(0, { agent_id: 'twin' }), doubt(-9, { agent_id: 'scout' })]);
    await fleet.send(doubt(-9, { agent_id: 'twin', workspace_id: 'other' }));
    expect(await held()).toEqual([1, 0]);
    await fleet.send([
      doubt(-8),
      doubt(-7, { agent_id: 'twin' }),
      doubt(-6, { agent_id: 'scout', operation_id: 'two' }),
    ]);
    expect(await held()).toEqual([2, 1]);
    const query = needsQuery.parse({ workspace_id: 'ws', agent_id: 'twin' });
    const { needs: own } = await listNeeds(fleet.db, fleet.env, query);
    expect(own).toMatchObject([{ operation: { operation_id: 'op' } }]);
    await settleNeed(fleet.db, fleet.env, { id: own[0].id, result: 'not_committed', note: '' }, signed());
    await fleet.send(operation(-1, 'success', { operation_id: 'two' }));
    expect(await held()).toEqual([0, 0]);
  });

  test('a correlation id finds the whole story, in its own workspace', async () => {
    await fleet.send([
      doubt(-9, { correlation_id: 'c' }),
      retry(-6, false, { operation_id: 'op' }),
      operation(-5, 'rejected', { operation_id: 'op', mutating: false }),
    ]);
    await fleet.send(operation(-1, 'success', { operation_id: 'op', workspace_id: 'other' }));
    expect(await find({ id: 'c' })).toMatchObject([
      {
        operation_id: 'op',
        advice: { verdict: 'inspect_first' },
        readings: [{ wrote: 'unknown' }, { wrote: 'nothing' }],
        session_opens: [{ attempts: 3 }],
      },
    ]);
    expect(await find({ id: 'op' })).toHaveLength(2);
    expect(await needs()).toHaveLength(1);
  });

  test('attempts with no id are operations of their own', async () => {
    await fleet.send([
      doubt(-9, { operation_id: null, correlation_id: 'c' }),
      operation(-5, 'success', { correlation_id: 'c' }),
    ]);
    expect((await find({ id: 'c' })).map(({ advice }) => advice.verdict)).toEqual(['do_not_retry', 'inspect_first']);
    expect(await find({ unsettled: 'true' })).toMatchObject([{ operation_id: null, events: [{ time: at(-9) }] }]);
  });

  test.each([
    ['no ids', {}, {}, 5],
    ['no ids, the success first', {}, {}, -5],
    ['a new id for the retry', { operation_id: 'a' }, { operation_id: 'b' }, 5],
  ])('a failure points to a success with its correlation id: %s', async (_, own, other, later) => {
    const harmless = { correlation_id: 'c', commit_state: 'not_committed', error_retryable: true, ...own };
    await fleet.send([
      operation(-9, 'rejected', harmless),
      operation(-1, 'success', { correlation_id: 'c', operation: 'list' }),
    ]);
    const failure = async () => (await find({ id: 'c' })).find(({ readings }) => readings[0].class);
    expect(await failure()).toMatchObject({ advice: { verdict: 'safe_to_retry' }, related: null });
    await fleet.send(operation(-9 + later, 'success', { correlation_id: 'c', ...other }));
    const { advice, related } = await failure();
    expect(advice.verdict).toBe('inspect_first');
    expect(await find({ workspace_id: 'ws', ref: related.ref })).toMatchObject([
      { events: [{ time: at(-9 + later) }] },
    ]);
  });

  test('and to an unknown commit with it, until that is found not committed', async () => {
    const shared = { operation_id: null, correlation_id: 'c', error_retryable: true };
    await fleet.send([doubt(-9, shared), doubt(-5, { ...shared, commit_state: 'not_committed' })]);
    const verdicts = async () => (await find({ id: 'c' })).map(({ advice }) => advice.verdict);
    expect(await verdicts()).toEqual(['inspect_first', 'inspect_first']);
    await settle('not_committed');
    expect(await verdicts()).toEqual(['safe_to_retry', 'safe_to_retry']);
  });

  test.each([
    [0, 1],
    [1, 0],
  ])('a late reply settles its own time-out and no other, in either order', async (...order) => {
    const declined = { attempt_id: 't', commit_state: 'not_committed', error_code: 'TransactionCommitNotApproved' };
    const events = [doubt(-9, { attempt_id: 't' }), doubt(-5, declined)];
    for (const index of order) await fleet.send(events[index]);
    expect(await find({ id: 'op' })).toMatchObject([
      { advice: { verdict: 'fix_then_retry' }, readings: [{ answered: true }, { answered: false }] },
    ]);
    expect(await needs('settled')).toMatchObject([{ cleared_at: at(-5), cleared_as: 'not_committed' }]);
    await fleet.send(doubt(-20, { attempt_id: 'another' }));
    expect(await find({ unsettled: 'true' })).toMatchObject([{ advice: { verdict: 'inspect_first' } }]);
  });

  test('a call that recovery blocked needs an operator only until the entries are resolved', async () => {
    const verdict = async (id = 'op') => (await find({ id }))[0].advice.verdict;
    await fleet.send([
      status(-60, {}),
      operation(-50, 'error', { operation_id: 'op', error_code: 'RecoveryPending' }),
      doubt(-55, { operation_id: 'commit', error_code: 'CommitFailed', continuation: 'ResolveExternally' }),
    ]);
    expect([await verdict(), await verdict('commit')]).toEqual(['needs_operator', 'needs_operator']);
    await fleet.send(status(-40, { a: 'RecoveryConflict' }));
    expect(await verdict()).toBe('needs_operator');
    await fleet.send(status(-30, { a: 'Committed' }));
    expect([await verdict(), await verdict('commit')]).toEqual(['safe_to_retry', 'inspect_first']);
    await fleet.send(status(-20, { b: 'Applying' }));
    expect(await verdict()).toBe('needs_operator');
  });

  test('an early doubt is not lost among many harmless attempts', async () => {
    const harmless = Array.from({ length: 150 }, (_, n) =>
      operation(-n, 'error', { operation_id: 'op', error_code: 'WorkspaceBusy' }),
    );
    await fleet.send([operation(-500, 'error', { operation_id: 'op' }), ...harmless]);
    expect(await find({ id: 'op' })).toMatchObject([{ advice: { verdict: 'inspect_first' } }]);
  });

  test.each([
    [0, 1],
    [1, 0],
  ])('evidence settles a commit, in either order of arrival', async (...order) => {
    const events = [doubt(-9), operation(-5, 'success', { operation_id: 'op' })];
    for (const index of order) await fleet.send(events[index]);
    expect(await find({ unsettled: 'true' })).toEqual([]);
    expect(await needs('settled')).toMatchObject([{ cleared_at: at(-5), settlement: null }]);
  });

  test('a person settles it, and a later doubt raises it again', async () => {
    await fleet.send(doubt(-9, { error_retryable: true }));
    expect(await settle('not_committed')).toMatchObject({
      open: false,
      settlement: { by: 'Admin', note: 'Looked.', at: at(0) },
    });
    expect(await find({ id: 'op' })).toMatchObject([{ advice: { verdict: 'safe_to_retry' } }]);
    await fleet.runUntil(20);
    await fleet.send(doubt(10));
    expect(await find({ unsettled: 'true' })).toMatchObject([{ advice: { verdict: 'inspect_first' } }]);
    await settle('committed');
    expect(await find({ id: 'op' })).toMatchObject([{ advice: { verdict: 'do_not_retry' } }]);
  });

  test('a write that is in no queue can be settled, but not against evidence', async () => {
    await fleet.send([
      operation(-9, 'rejected', { operation_id: 'op', error_retryable: true }),
      operation(-9, 'success', { operation_id: 'done' }),
    ]);
    const word = (id: string) =>
      settleOperation(
        fleet.db,
        fleet.env,
        { workspace_id: 'ws', ref: `id:${id}`, result: 'not_committed', note: '' },
        signed(),
      );
    await word('op');
    expect(await find({ id: 'op' })).toMatchObject([{ advice: { verdict: 'safe_to_retry' } }]);
    await expect(word('done')).rejects.toMatchObject({ status: 409 });
    expect(await needs()).toEqual([]);
  });

  test('a workspace’s latest recovery list replaces the one before, and no list changes nothing', async () => {
    const open = async () => (await needs()).map(({ entry }) => `${entry.commit_id} ${entry.state}`).sort();
    await fleet.send(status(-50, { a: 'Prepared', b: 'RecoveryConflict', c: 'Committed', d: 'Novel' }));
    await fleet.send([operation(-45, 'success'), status(-60, { old: 'Applying' })]);
    expect(await open()).toEqual(['a Prepared', 'b RecoveryConflict', 'd Novel']);
    await fleet.send(status(-40, { a: 'Applying', b: 'Restored' }));
    expect(await open()).toEqual(['a Applying']);
    await fleet.send(status(-30, {}));
    expect(await open()).toEqual([]);
  });

  test('one search finds agents, workspaces and operations', async () => {
    await fleet.send([beat(0, { agent_id: 'stopper' }), doubt(-1, { workspace_id: 'shop' })]);
    expect(await search(fleet.db, fleet.env, { q: '"op"' }, fleet.now())).toMatchObject({
      operations: [{ ref: 'id:op', verdict: 'inspect_first' }],
      agents: [{ agent_id: 'stopper', state: 'online' }],
      workspaces: [{ workspace_id: 'shop' }],
    });
  });

  test('“not committed” lapses once retention may have dropped a later attempt', async () => {
    await fleet.send(doubt(-9, { error_retryable: true }));
    await settle('not_committed');
    await fleet.runUntil((fleet.settings.eventDays + 3) * 86_400);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    expect(await find({ id: 'op' })).toMatchObject([
      { advice: { verdict: 'inspect_first' }, events: [{ time: at(-9) }] },
    ]);
    await settleOperation(
      fleet.db,
      fleet.env,
      { workspace_id: 'ws', ref: 'id:op', result: 'not_committed', note: '' },
      signed(),
    );
    expect(await find({ id: 'op' })).toMatchObject([{ advice: { verdict: 'safe_to_retry' } }]);
  });

  test('a write whose first attempt retention has dropped is not called safe', async () => {
    fleet = await openFleet(await context.open());
    const midnight = -12 * 3600;
    const write = { operation_id: 'op', mutating: true, error_retryable: true };
    await fleet.send([
      operation(midnight - 5, 'rejected', write),
      operation(midnight + 5, 'rejected', { ...write, commit_state: 'not_committed' }),
    ]);
    await fleet.runUntil(fleet.settings.eventDays * 86_400);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    expect(await find({ id: 'op' })).toMatchObject([
      { advice: { verdict: 'inspect_first' }, readings: [{ wrote: 'nothing' }] },
    ]);
  });

  test('items outlive retention, with their story', async () => {
    await fleet.send([doubt(-9, { correlation_id: 'c' }), status(-5, { a: 'Prepared' })]);
    await fleet.runUntil(500 * 86_400);
    await applyRetention(fleet.db, fleet.settings, fleet.now());
    expect(await fleet.events({ from: at(-100) })).toEqual([]);
    expect(await needs()).toHaveLength(2);
    expect(await find({ id: 'c' })).toMatchObject([
      { advice: { verdict: 'inspect_first' }, events: [{ time: at(-9) }] },
    ]);
  });
});
