import { sql } from 'drizzle-orm';
import { afterEach, describe, expect, test } from 'vitest';
import { readMigrations } from '@/db/migrate';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { failuresQuery, listFailures } from '@/lib/analysis/failures/list-failures';
import { regroup } from '@/lib/analysis/failures/regroup/regroup';
import { resolveFailure } from '@/lib/analysis/failures/resolve-failure';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { defaultDriver } from '@/tests/support/databases';
import { at, openFleet, operation } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';
import { openWith } from './fixtures';
import { FAILURES } from './format-1/failures';

const NOW = 5 * 86_400 + 1200;
const ALL = Object.keys(FAILURES);
const ONE_BY_ONE = { failuresAStep: 1, stepsARun: 1 };

/** Title, class, status, count and workspaces. */
const REGROUPED = [
  ['ApiError: Upstream answered HTTP 401', 'defect', 'resolved', 2, 1],
  ['ApiError: Upstream answered HTTP 403', 'defect', 'resolved', 2, 1],
  ["Error: KeyError: 'plan' (in advance)", 'defect', 'open', 2, 1],
  ['Error: ValueError: no steps (in advance)', 'defect', 'open', 2, 1],
  ['LockError: Document "…" is locked', 'defect', 'open', 8, 2],
  ['OldError: No "plan"', 'defect', 'resolved', 2, 1],
  ['OlderError: No "plan"', 'defect', 'resolved', 2, 1],
  ['StaleError: Index "resolved" is stale', 'defect', 'resolved', 2, 1],
  ['StaleError: Index "…" is stale', 'defect', 'open', 2, 1],
  ['SymbolNotFound', 'caller', 'open', 2, 1],
];

describe('the failure groups of format-1', () => {
  let close: () => Promise<void>;
  afterEach(() => close());

  async function upgrade() {
    const database = await openWith(defaultDriver(), `${import.meta.dirname}/format-1/groups.gz`, readMigrations());
    close = database.close;
    const { db } = database;
    const [{ env }] = await rows(db, sql`select env from failure_groups`);
    const fleet = await openFleet(db, env);
    await fleet.runUntil(NOW);
    const list = async (query = {}) =>
      (await listFailures(db, env, failuresQuery.parse({ from: at(-3600), ...query }), fleet.now())).groups;
    async function incidents() {
      await trackAlerts(db, fleet.now());
      return rows(
        db,
        sql`select incident, subject, title, left_at is null as open from members where kind = 'defect' order by 1, 2, workspace_id`,
      );
    }
    const before = await incidents();
    return {
      ...{ ...fleet, list, incidents, before },
      regroup: (pace?) => regroup(db, fleet.now(), pace),
      fail: (names: string[], release = '1.0') =>
        fleet.send(
          names.map((name) => operation(NOW, 'error', { ...FAILURES[name], release, workspace_id: `${name}-ws` })),
        ),
      table: async () =>
        (await list()).map((one) => [one.title, one.class, one.status, one.count, one.workspaces]).sort(),
      /** Titles in the incidents that have opened since the upgrade. */
      pages: async () =>
        (await incidents()).filter(({ incident }) => incident > before.at(-1).incident).map(({ title }) => title),
    };
  }

  test('are split and merged by two replicas that crash, and keep their counts, incidents and links', async () => {
    const rig = await upgrade();
    const released = await rig.list();
    const crash = () =>
      rig.db.transaction(async (tx) => {
        await regroup(tx, rig.now(), ONE_BY_ONE);
        tx.rollback();
      });
    await expect(crash()).rejects.toThrow('Rollback');
    for (let round = 0; round < 32; round++) {
      await Promise.all([rig.regroup(ONE_BY_ONE), rig.regroup(ONE_BY_ONE)]);
      if (round % 8 === 1) {
        await expect(crash()).rejects.toThrow('Rollback');
        expect((await rig.list()).reduce((total, { count }) => total + count, 0)).toBe(26);
      }
    }
    await rig.regroup();
    await applyRetention(rig.db, rig.settings, rig.now());
    expect(await rig.table()).toEqual(REGROUPED);
    expect(await rig.incidents()).toEqual(rig.before);

    const [keyError] = (await rig.list()).filter(({ title }) => title.includes('KeyError'));
    expect(await rig.events({ fingerprint: keyError.fingerprint })).toMatchObject(
      Array(2).fill({ operation_id: 'keyError' }),
    );
    expect(await rig.list({ fingerprint: keyError.fingerprint, workspace_id: 'valueError-ws' })).toEqual([]);

    const beta = released.find(({ title }) => title.includes('beta'));
    const [locked] = await rig.list({ fingerprint: beta.fingerprint });
    expect(locked).toMatchObject({ count: 8, first_seen_at: at(-22), first_release: '0.9' });
    await resolveFailure(rig.db, rig.env, locked.fingerprint, { release: '1.1', by: 'Admin', at: rig.now() });
    expect((await rig.incidents()).filter(({ open, title }) => open && title.includes('LockError'))).toEqual([]);
  });

  test('page nobody when they occur again, until a fix fails', async () => {
    const rig = await upgrade();
    await rig.regroup();
    await rig.fail(ALL);
    expect(await rig.pages()).toEqual([]);
    expect(await rig.list({ status: 'resolved' })).toHaveLength(5);
    await rig.fail(['forbidden', 'expired'], '1.1');
    expect((await rig.pages()).sort()).toEqual(['Regressed defect: ApiError', 'Regressed defect: OldError']);
  });

  test('page only for news that came before regrouping got to them', async () => {
    const rig = await upgrade();
    await rig.fail(ALL);
    await rig.fail(['forbidden'], '1.1');
    await rig.send(operation(NOW, 'error', { error_type: 'NewError' }));
    expect(await rig.pages()).toEqual([]);
    await rig.regroup();
    expect((await rig.pages()).sort()).toEqual(['New defect: NewError', 'Regressed defect: ApiError']);
    expect(await rig.incidents()).toEqual(expect.arrayContaining(rig.before));
    const groups = await rig.list();
    expect(groups.reduce((total, { count }) => total + count, 0)).toBe(26 + ALL.length + 2);
    expect(
      groups
        .filter(({ status }) => status === 'resolved')
        .map(({ label }) => label)
        .sort(),
    ).toEqual(['ApiError', 'OldError', 'OlderError', 'StaleError']);
  });

  test('come out the same when the next rule regroups them', async () => {
    const rig = await upgrade();
    await rig.regroup();
    await rig.db.execute(sql`update failure_groups set rule = rule - 1, cause = 'earlier-' || cause, code = null`);
    await rig.regroup();
    expect(await rig.table()).toEqual(REGROUPED);
    await rig.fail(ALL);
    expect(await rig.pages()).toEqual([]);
  });
});
