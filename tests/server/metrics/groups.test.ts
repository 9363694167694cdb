import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { insertAll } from '@/db/sql';
import { definition } from '@/lib/agents/group-rules/definition';
import { DEFINITION } from '@/lib/agents/group-rules/group-rows';
import { sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { LIMITS } from '@/lib/server/metrics/labels';
import { createScraper } from '@/lib/server/metrics/scrape';
import { WINDOW_SETS } from '@/lib/server/metrics/windows';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { openApi } from '@/tests/support/api';
import { describeDb, describeOnBoth } from '@/tests/support/databases';
import { beat, beats, type Fleet, openFleet, refused, T0 } from '@/tests/support/fleet';
import { valuesOf } from './promtool';

const DAY = 86_400;
const COMPLETE = 'windows_complete{env="production"}';
const TEAM = 'env="production",group="team",owner="search"';

/** A replica's scrape. Its clock is the fleet's, or so many seconds ahead. */
async function replicaOf(fleet: Fleet, ahead = 0) {
  const api = await openApi(fleet.db);
  const scrape = createScraper({ ...api.runtime, now: () => fleet.now() + ahead * 1000 });
  return async () => valuesOf((await scrape(new Request('http://127.0.0.1', { headers: api.root }))).body as string);
}

const only = (values: Record<string, number>, pattern: RegExp) =>
  Object.fromEntries(Object.entries(values).filter(([series]) => pattern.test(series)));

/** Every window of every group and owner is what the API says of that range. */
async function expectAgreement(fleet: Fleet, values: Record<string, number>) {
  const lengths = Object.assign({}, ...WINDOW_SETS.map((set) => set.lengths));
  const found = only(values, /^(group|owner)_.*window=/);
  const expected = {};
  for (const series of Object.keys(found)) {
    const [, kind, figure] = /^(group|owner)_(\w+)/.exec(series);
    const [name, window] = [kind, 'window'].map((label) => new RegExp(`${label}="(.*?)"`).exec(series)[1]);
    const to = values[`window_end_timestamp_seconds{env="production",window="${window}"}`] * 1000;
    const scope = name === '(none)' ? { [`no_${kind}`]: 'true' } : { [kind]: name };
    const { totals } = await fleet.availability({ ...scope, from: iso(to - lengths[window]), to: iso(to) });
    expected[series] = {
      ...{ expected_seconds: totals.expected_ms / 1000, down_seconds: totals.down_ms / 1000 },
      ...{ due_runs: totals.runs.n, missed_runs: totals.runs.n - totals.runs.k },
    }[figure];
  }
  expect(found).toEqual(expected);
}

describeOnBoth('metrics by group', (context) => {
  test('are those of the API for plain groups, pools, jobs, owners and the rest', async () => {
    const fleet = await openFleet(context.db, 'production');
    const pod = (agent_id: string, workspace_id = 'pods') => ({ workspace_id, agent_id });
    const run = (time: number) => beat(time, { workspace_id: 'cron', instance_id: `${time}`, stopping: true });
    await fleet.runUntil(130);
    await fleet.send([
      ...[...beats(-1200, -930), ...beats(-900, -630, refused), ...beats(-600, 120)],
      ...[...beats(-900, 120, pod('a')), ...beats(-900, -420, pod('b')), ...beats(-300, 120, pod('c', 'spare'))],
      ...[run(-5400), run(-1800), run(0), ...beats(-600, -300, { workspace_id: 'loose' })],
    ]);
    await fleet.group({ owner: 'search', target: 99.5 });
    await fleet.group({ match: { workspace_id: 'pods' }, owner: 'search', min_online: 2 }, 'pool');
    await fleet.group({ match: { workspace_id: 'spare' }, min_online: 1 }, 'spare');
    await fleet.group({ match: { workspace_id: 'cron' }, schedule: { cron: '*/30 * * * *' } }, 'job');
    const values = await (await replicaOf(fleet))();
    expect(values).toMatchObject({
      [`group_agents{${TEAM},state="online"}`]: 1,
      [`group_target_ratio{${TEAM}}`]: 0.995,
      [`group_expected_seconds{${TEAM},window="1h"}`]: 1320,
      [`group_expected_seconds{${TEAM},window="30d"}`]: 1200,
      [`group_down_seconds{${TEAM},window="1h"}`]: 300,
      [`group_down_seconds{${TEAM},window="5m"}`]: 0,
      'group_agents{env="production",group="(none)",owner="(none)",state="silent"}': 1,
      'group_shortfall_agents{env="production",group="pool",owner="search"}': 1,
      'group_shortfall_agents{env="production",group="spare",owner="(none)"}': 0,
      'group_down_seconds{env="production",group="pool",owner="search",window="5m"}': 300,
      'group_expected_seconds{env="production",group="spare",owner="(none)",window="1h"}': 420,
      'owner_down_seconds{env="production",owner="search",window="5m"}': 0,
      'group_missed_runs{env="production",group="job",owner="(none)",window="6h"}': 1,
      [COMPLETE]: 1,
    });
    await fleet.rollUp();
    // The embedded database is slow at so many reads.
    await expectAgreement(fleet, context.driver === 'PGlite' ? only(values, /"1h"/) : values);
  });
});

describeDb('metrics by group', (context) => {
  const down = (window: string) => `group_down_seconds{${TEAM},window="${window}"}`;
  async function silentTeam() {
    const fleet = await openFleet(await context.open(), 'production');
    await fleet.group({ owner: 'search' });
    await fleet.send(beats(-900, -630));
    return fleet;
  }

  test('are the same on each replica, and follow late events, a changed group and retention', async () => {
    const fleet = await silentTeam();
    const [one, other] = [await replicaOf(fleet), await replicaOf(fleet, 20)];
    const first = await one();
    expect(first).toMatchObject({ [down('1h')]: 600, [down('30d')]: 600 });
    await fleet.send(beats(-600, -330));
    expect(only(await other(), /window/)).toEqual(only(first, /window/));
    await fleet.runUntil(60);
    expect(await other()).toMatchObject({ [down('1h')]: 360, [down('30d')]: 600 });
    await fleet.runUntil(900);
    expect(await one()).toMatchObject({ [down('1h')]: 1200, [down('30d')]: 1200 });

    await fleet.group({ owner: 'search', may_sleep: true });
    expect(await one()).toMatchObject({ [down('1h')]: 0, [down('30d')]: 0 });
    await fleet.group({ owner: 'search' });
    await fleet.runUntil(20 * DAY);
    await fleet.rollUp();
    await applyRetention(fleet.db, { heartbeatDays: 7, eventDays: 7, historyDays: 10 }, fleet.now());
    const last = await other();
    expect(last[down('3d')]).toBe(3 * DAY);
    expect(last[down('30d')]).toBeLessThan(12 * DAY);
    await expectAgreement(fleet, only(last, /"30d"/));
  });

  test('move on after a replica whose clock is ahead', async () => {
    const fleet = await silentTeam();
    await (await replicaOf(fleet, DAY))();
    expect(await (await replicaOf(fleet))()).toMatchObject({
      'window_end_timestamp_seconds{env="production",window="30d"}': T0 / 1000,
    });
  });

  test('that cannot be worked out hold up no scrape, and are shown for 5 minutes more', async () => {
    const fleet = await silentTeam();
    const scrape = await replicaOf(fleet);
    await scrape();
    let holding: Promise<unknown>;
    const release = await new Promise<() => void>((locked) => {
      holding = fleet.db.transaction(async (tx) => {
        await tx.execute(sql`lock table span_rollups`);
        await new Promise<void>(locked);
      });
    });
    const { setTimeout } = globalThis;
    const impatient = vi.spyOn(globalThis, 'setTimeout');
    impatient.mockImplementation((then, ms, ...rest) => setTimeout(then, ms === 3000 ? 0 : ms, ...rest));
    onTestFinished(() => impatient.mockRestore());
    await fleet.observeUntil(120);
    expect(await scrape()).toMatchObject({ database_up: 1, [down('1h')]: 600 });
    await fleet.observeUntil(361);
    const late = await scrape();
    expect(late).toMatchObject({ database_up: 1, [COMPLETE]: 0, [down('30d')]: 600 });
    expect(late[down('1h')]).toBeUndefined();
    impatient.mockRestore();
    release();
    await holding;
    await vi.waitFor(async () => expect(await scrape()).toMatchObject({ [down('1h')]: 960 }));
  });

  test('that failed cost the scrape nothing else, and are tried again after a pause', async () => {
    const fleet = await silentTeam();
    const scrape = await replicaOf(fleet);
    await fleet.db.execute(sql`alter table span_rollups rename to away`);
    const failed = { database_up: 1, [`group_agents{${TEAM},state="silent"}`]: 1, [COMPLETE]: 0 };
    expect(await scrape()).toMatchObject(failed);
    await fleet.db.execute(sql`alter table away rename to span_rollups`);
    expect(await scrape()).toMatchObject(failed);
    await fleet.runUntil(180);
    expect(await scrape()).toMatchObject({ [COMPLETE]: 1, [down('1h')]: 780 });
  });

  test('are summed past their limits, and a group with a target keeps its name', async () => {
    const fleet = await openFleet(await context.open(), 'production');
    const filler = Array.from({ length: LIMITS.groups + 9 }, (_, n) => ({
      ...definition.parse({ match: { agent_id: 'none' }, owner: n < 9 ? 'search' : `owner-${n}` }),
      name: `filler-${n}`,
    }));
    const columns = {
      env: ['text', () => fleet.env],
      name: ['text', ({ name }) => name],
      created_at: ['int', () => 0],
    };
    await insertAll(fleet.db, 'groups', filler, { ...columns, ...DEFINITION });
    await fleet.send(['ws', 'b', 'c', 'd'].flatMap((workspace_id) => beats(-900, -630, { workspace_id })));
    for (const name of ['b', 'c']) await fleet.group({ match: { workspace_id: name }, owner: name }, name);
    await fleet.group({ match: { workspace_id: 'd' }, owner: 'search' }, 'd');
    await fleet.group({ owner: 'search', target: 99 });
    for (let n = 0; n <= LIMITS.envs; n++) {
      const other = await openFleet(fleet.db, `env-${n}`);
      if (n === 8) await other.group({ target: 99 });
      await other.send(beats(-900, -630));
    }
    const scrape = await replicaOf(fleet);
    const isComplete = async () => expect(Object.values(only(await scrape(), /^windows_complete/))).not.toContain(0);
    await vi.waitFor(isComplete, { timeout: 20_000 });
    const values = await scrape();
    const namesOf = (label: string) =>
      new Set(
        Object.keys(only(values, /^(group|owner)_/)).flatMap((series) => series.match(`${label}="[^(].*?"`) ?? []),
      );
    expect([namesOf('env').size, namesOf('group').size]).toEqual([LIMITS.envs, LIMITS.groups]);
    expect(values).toMatchObject({
      [down('1h')]: 600,
      'group_down_seconds{env="production",group="(other)",owner="(other)",window="1h"}': 1200,
      'owner_down_seconds{env="production",owner="search",window="1h"}': 1200,
      'group_agents{env="(other)",group="(other)",owner="(other)",state="silent"}': 2,
      'unnamed_targets{env="(other)"}': 1,
      'unnamed_targets{env="production"}': 0,
    });
    const total = (pattern: RegExp) => sum(Object.values(only(values, pattern)), Number);
    expect([total(/^agents/), total(/^group_agents/)]).toEqual([25, 25]);
    expect([total(/^group_down.*"1h"/), total(/^owner_down.*"1h"/)]).toEqual([15_000, 15_000]);
  });
});
