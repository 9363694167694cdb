import { expect, test } from 'vitest';
import { readIncident } from '@/lib/alerting/incidents/read-incident';
import { isPast, SESSION_OPENS } from '@/lib/alerting/rules/measures';
import { DEFAULT_RULES, thresholdsChange } from '@/lib/alerting/rules/replies';
import { readThresholds } from '@/lib/alerting/rules/thresholds';
import { describeDb } from '@/tests/support/databases';
import { operation, retry } from '@/tests/support/fleet';
import { OPEN, openRig, RESOLVED, times } from './rig';

const batch =
  (outcome: string, own: object) =>
  (count: number, seconds: number, fields = {}) =>
    times(count, (n) => operation(seconds - n / 100, outcome, { ...own, ...fields }));
const good = batch('success', {});
const faults = batch('error', { error_overloaded: true });
const mistakes = batch('rejected', { failure_codes: ['bad_path'] });

describeDb('rates', (context) => {
  const operations = () => openRig(context.db, 'operations');

  test('faults open an incident only past both windows and the minimum', async () => {
    const rig = await operations();
    const inside = (workspace_id: string) => ({ workspace_id });
    const found = await rig.look(
      0,
      [...faults(9, 0, inside('few'))],
      [...mistakes(30, 0, inside('careless'))],
      [...faults(30, -600, inside('over')), ...good(5, 0, inside('over'))],
      [...good(190, -1200, inside('blip')), ...faults(10, 0, inside('blip'))],
      [...faults(30, -86_400, inside('imported'))],
      [...good(20, -1200), ...faults(10, 0)],
    );
    expect(found).toMatchObject([
      {
        ...{ ...OPEN, size: 1, workspace_id: 'ws', path: '/workspace?workspace_id=ws' },
        title: 'Operations are failing in ws',
        summary:
          'When this alert fired, 10 of 30 operations failed in 60 min, and 10 of 10 operations failed in the last 5 min. The alert threshold is 5% failed.',
      },
    ]);
  });

  test('only enough good events resolve it, and old faults do not reopen it', async () => {
    const rig = await operations();
    await rig.look(0, faults(10, 0));
    expect(await rig.look(900, mistakes(30, 900), good(19, 890))).toMatchObject([OPEN]);
    expect(await rig.look(910, good(1, 910))).toMatchObject([RESOLVED]);
    expect(await rig.look(1500, faults(2, 1500))).toMatchObject([RESOLVED]);
    expect(await rig.look(1510, faults(8, 1510))).toMatchObject([OPEN, RESOLVED]);
  });

  test('silence does not resolve it, even after a lucky run', async () => {
    const rig = await operations();
    await rig.look(0, faults(10, 0));
    expect(await rig.look(30, good(25, 30))).toMatchObject([OPEN]);
    for (const seconds of [320, 900, 90_000]) expect(await rig.look(seconds)).toMatchObject([OPEN]);
  });

  test('one fault in 40 workspaces is one incident, open until the last recovers', async () => {
    const rig = await operations();
    const each = (from: number, to: number, make) =>
      times(to - from, (n) => make({ workspace_id: `w${from + n}` })).flat();
    await rig.look(
      0,
      each(0, 20, (place) => faults(10, 0, place)),
    );
    expect(
      await rig.look(
        60,
        each(20, 40, (place) => faults(10, 60, place)),
      ),
    ).toMatchObject([{ size: 40, workspace_id: null, title: 'Operations are failing in 40 workspaces' }]);
    const [incident] = await rig.look(
      600,
      each(0, 39, (place) => good(20, 600, place)),
    );
    expect(incident.summary).toMatch(/^Still open: 1 of 40\. In w39, /);
    expect(await rig.look(610, good(20, 610, { workspace_id: 'w39' }))).toMatchObject([RESOLVED]);
  });

  test('closed by hand, it takes new faults to open another', async () => {
    const rig = await operations();
    const [{ id }] = await rig.look(0, faults(30, 0));
    await rig.close(id);
    await rig.close(id);
    const { log } = await readIncident(rig.db, rig.env, id, rig.now());
    expect(log).toMatchObject([{ kind: 'opened' }, { kind: 'resolved', by: 'Responder' }]);
    expect(await rig.look(200, faults(10, 200))).toMatchObject([RESOLVED]);
    expect(await rig.look(310)).toMatchObject([OPEN, RESOLVED]);
  });

  test('session opens that no longer need a retry resolve on the successes of their service', async () => {
    const rig = await openRig(context.db, 'session_opens');
    const worker = { service: 'worker' };
    await rig.look(
      0,
      times(6, (n) => retry(-n, false, worker)),
    );
    expect(await rig.look(300, good(20, 300, worker), retry(300, false, worker))).toMatchObject([OPEN]);
    expect(await rig.look(2000)).toMatchObject([OPEN]);
    expect(await rig.look(2010, good(20, 2010, { service: 'host' }), good(9, 2010, worker))).toMatchObject([OPEN]);
    expect(await rig.look(2020, good(10, 2019, worker), retry(2020, false, worker))).toMatchObject([OPEN]);
    expect(await rig.look(2100, good(10, 2100, worker))).toMatchObject([OPEN]);
    expect(await rig.look(2620, good(1, 2620, worker))).toMatchObject([RESOLVED]);
    expect(await rig.look(3300)).toMatchObject([RESOLVED]);
  });

  test('session opens follow their environment’s threshold, and the switch', async () => {
    const [rig, other] = [await openRig(context.db, 'session_opens'), await operations()];
    const opens = times(25, (n) => retry(-n, n >= 5));
    expect(await rig.look(0, opens)).toEqual([]);
    await rig.set({ percent: 90 });
    const [incident] = await rig.look(10);
    expect(incident.summary).toContain('20 of 25 retried session opens recovered');
    expect(await readThresholds(rig.db, other.env)).toEqual({ rules: DEFAULT_RULES, changed: null });
    await rig.set({ percent: 90, enabled: false });
    expect(await rig.look(20)).toMatchObject([{ resolution: 'rule_changed' }]);
    await rig.set({ percent: 90 });
    expect(await rig.look(30)).toMatchObject([OPEN, RESOLVED]);
    expect(
      await rig.look(
        700,
        times(10, (n) => retry(700 - n, true)),
      ),
    ).toMatchObject([RESOLVED, RESOLVED]);
  });
});

test('a share exactly on the threshold is not past it', () => {
  const allowed = SESSION_OPENS.allowed({ ...DEFAULT_RULES.session_opens, percent: 99.9 });
  expect([1, 2].map((failed) => isPast({ total: 1000, failed }, allowed))).toEqual([false, true]);
});

test.each([
  { percent: 100 },
  { percent: '5' },
  { short_minutes: 60 },
  { min_failures: 0 },
  { long_minutes: 7.5 },
  { enable: false },
])('a rule with %j is refused', (change) => {
  expect(thresholdsChange.safeParse({ operations: { ...DEFAULT_RULES.operations, ...change } }).success).toBe(false);
});
