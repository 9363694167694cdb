import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { createKey, revokeKey } from '@/lib/access/auth/keys';
import { listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { resolveFailure } from '@/lib/analysis/failures/resolve-failure';
import { settleNeed } from '@/lib/analysis/operations/needs/settle';
import { dismissSender } from '@/lib/ingest/senders/dismiss-sender';
import { describeDb } from '@/tests/support/databases';
import { operation, reconnect } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';
import { OPEN, openRig, RESOLVED, times } from './rig';

const bug = (seconds: number, fields = {}) =>
  operation(seconds, 'error', {
    error_type: 'TypeError',
    error_message: 'Cannot read payroll',
    release: '1.0',
    ...fields,
  });
const doubt = (seconds: number, fields = {}) =>
  operation(seconds, 'error', { operation_id: 'op', commit_state: 'unknown', ...fields });

describeDb('defects, needs and quiet senders', (context) => {
  test('a defect is named by its label, resolves with its group, and opens again when it regresses', async () => {
    const rig = await openRig(context.db, 'defect');
    const [incident, ...others] = await rig.look(0, bug(0), operation(0, 'error', { error_overloaded: true }));
    expect(others).toEqual([]);
    expect(incident).toMatchObject({ title: 'New defect: TypeError in ws', workspace_id: 'ws' });
    expect(JSON.stringify(incident)).not.toContain('payroll');
    const spread = await rig.look(90_000, bug(90_000, { workspace_id: 'next' }));
    expect(spread).toMatchObject([{ title: 'New defect: TypeError in 2 workspaces', size: 1, workspace_id: null }]);
    const inWorkspace = await listIncidents(rig.db, rig.env, { workspace_id: 'next', limit: 10 });
    expect(inWorkspace.incidents).toMatchObject([{ id: incident.id }]);

    await resolveFailure(rig.db, rig.env, incident.path.split('=')[1], { release: '1.1', by: 'Admin', at: rig.now() });
    expect(await rig.look(90_010, bug(90_010))).toMatchObject([RESOLVED]);
    expect(await rig.look(90_020, bug(90_020, { release: '1.1' }))).toMatchObject([
      { ...OPEN, summary: 'This error was marked as fixed but has occurred again on release 1.1.' },
      RESOLVED,
    ]);
  });

  test('a defect closed by hand stays closed as it goes on and spreads', async () => {
    const rig = await openRig(context.db, 'defect');
    await rig.close((await rig.look(0, bug(0)))[0].id);
    expect(await rig.look(600, bug(600), bug(600, { workspace_id: 'next' }))).toMatchObject([RESOLVED]);
  });

  test('a stream of new defects opens three incidents an hour', async () => {
    const rig = await openRig(context.db, 'defect');
    const wave = (seconds: number) =>
      rig.look(
        seconds,
        times(4, (n) => bug(seconds, { error_type: `E${seconds}x${n}` })),
      );
    for (const seconds of [0, 200, 400, 800, 1200]) await wave(seconds);
    expect((await wave(1600)).map(({ size }) => size)).toEqual([12, 4, 8]);
    expect((await wave(3700))[0]).toMatchObject({ title: '4 new or regressed defects in ws', path: '/failures' });
  });

  test.each([
    ['defect', bug],
    ['need', doubt],
  ])('history opens no %s, but a backlog from Rollcall’s downtime does', async (kind, make) => {
    const rig = await openRig(context.db, kind);
    const imported = { rollcall_import: true, operation_id: 'imported', error_type: 'SyntaxError' };
    await rig.look(0, make(-90_000), make(-1000, imported));
    expect(await rig.look(100)).toEqual([]);
    await rig.downUntil(200_000);
    await rig.look(200_010, make(1000, { operation_id: 'other', error_type: 'RangeError' }));
    expect(await rig.look(200_100)).toMatchObject([{ ...OPEN, size: 1 }]);
  });

  test.each([
    ['defect', bug],
    ['need', doubt],
  ])('a %s that a slow pipeline delivers hours late opens an incident', async (kind, make) => {
    const rig = await openRig(context.db, kind);
    await rig.look(0, make(-7200));
    expect(await rig.look(100)).toMatchObject([OPEN]);
  });

  test('a cause that was only ever transient pages once it is a defect', async () => {
    const rig = await openRig(context.db, 'defect');
    expect(await rig.look(0, bug(0, { error_type: 'Error', error_retryable: true }))).toEqual([]);
    expect(await rig.look(200_000, bug(200_000, { error_type: 'Error' }))).toMatchObject([OPEN]);
  });

  test('needs wait for a retry, gather, and resolve once all are settled', async () => {
    const rig = await openRig(context.db, 'need');
    const commit = (seconds: number, n: number) =>
      operation(seconds, 'success', { operation_id: `op${n}`, commit_state: 'committed' });
    expect(
      await rig.look(
        0,
        times(51, (n) => doubt(0, { operation_id: `op${n}` })),
      ),
    ).toEqual([]);
    expect(await rig.look(60, commit(60, 50))).toMatchObject([
      { title: '50 items need a manual check in ws', size: 50 },
    ]);
    expect(
      await rig.look(
        70,
        times(49, (n) => commit(70, n)),
      ),
    ).toMatchObject([OPEN]);
    const [{ id }] = await rows(rig.db, sql`select id from needs where env = ${rig.env} and cleared_at is null`);
    await settleNeed(rig.db, rig.env, { id, result: 'committed', note: '' }, { by: 'Admin', at: rig.now() });
    expect(await rig.look(80)).toMatchObject([RESOLVED]);
  });

  test('a need closed by hand does not reopen', async () => {
    const rig = await openRig(context.db, 'need');
    await rig.set({ wait_minutes: 0 });
    await rig.close((await rig.look(0, doubt(0)))[0].id);
    expect(await rig.look(600, doubt(600))).toMatchObject([RESOLVED]);
  });

  test.each(['heard', 'dismissed', 'revoked', 'closed'])(
    'a quiet sender’s incident ends once it is %s',
    async (ending) => {
      const rig = await openRig(context.db, 'quiet_sender');
      const key = await createKey(rig.db, { name: 'Workers', kind: 'ingest', env: rig.env }, rig.now());
      const send = rig.replica(key.id);
      for (let seconds = 0; seconds <= 2400; seconds += 240) {
        await rig.runUntil(seconds);
        await send(operation(seconds, 'success', { service: 'docs' }));
      }
      expect(await rig.look(3000)).toEqual([]);
      await rig.look(3200);
      const found = await rig.look(3600);
      expect(found).toMatchObject([{ ...OPEN, title: 'docs has stopped sending events', workspace_id: null }]);
      if (ending === 'heard') await send(operation(3600, 'success', { service: 'docs' }));
      if (ending === 'dismissed')
        await dismissSender(rig.db, rig.env, (await rig.senders())[0].id, { dismissed: true });
      if (ending === 'revoked') await revokeKey(rig.db, rig.settings, key.id, rig.now());
      if (ending === 'closed') await rig.close(found[0].id);
      expect(await rig.look(3610)).toMatchObject([RESOLVED]);
    },
  );

  test('an incident of agents, or of another environment, cannot be closed by hand', async () => {
    const rig = await openRig(context.db, 'agents');
    await rig.send(reconnect(0, 'gave_up'));
    await trackIncidents(rig.db, rig.now());
    const [{ id }] = await rig.look(0);
    await expect(rig.close(id)).rejects.toMatchObject({ status: 409 });
    await expect((await openRig(context.db, 'agents')).close(id)).rejects.toMatchObject({ status: 404 });
  });
});
