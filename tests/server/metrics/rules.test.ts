import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { statesWith } from '@/lib/agents/liveness/states';
import { WINDOW_SETS } from '@/lib/server/metrics/windows';
import { scratchFolder } from '@/tests/support/databases';
import { EXAMPLES, example, hasPromtool, promtool } from './promtool';

const RULES = join(EXAMPLES, 'rules.yml');
const WINDOWS = WINDOW_SETS.flatMap(({ lengths }) => Object.keys(lengths));
const ALERTS = parse(example('rules.yml')).groups.flatMap(({ rules }) => rules.flatMap(({ alert }) => alert ?? []));
const TEAM = 'env="production",group="team",owner="search"';

type Series = Record<string, number | string>;

/** A group with a target of 99%, and its burn rate in each window. */
const burning = (rates: Record<string, number>, [whole, part] = ['expected_seconds', 'down_seconds']): Series => ({
  [`group_target_ratio{${TEAM}}`]: 0.99,
  ...Object.fromEntries(
    WINDOWS.flatMap((window) => [
      [`group_${whole}{${TEAM},window="${window}"}`, 100],
      [`group_${part}{${TEAM},window="${window}"}`, rates[window] ?? 0],
    ]),
  ),
});
const WELL: Series = {
  'observing{}': 1,
  'windows_complete{env="production"}': 1,
  'unnamed_targets{env="production"}': 0,
  'group_expected_seconds{env="production",group="(none)",owner="(none)",window="5m"}': 0,
  'group_down_seconds{env="production",group="(none)",owner="(none)",window="5m"}': 0,
};

/** Each series comes from two replicas, for 70 minutes. `expected` has the value of each query at the end. */
const caseOf = (name: string, series: Series, expected: Record<string, number | undefined>) => ({
  name,
  interval: '2m',
  input_series: Object.entries(series).flatMap(([labelled, value]) =>
    ['a', 'b'].map((instance) => ({
      series: `rollcall_${labelled.replace('{', `{instance="${instance}",`)}`,
      values: typeof value === 'number' ? `${value}+0x35` : value,
    })),
  ),
  promql_expr_test: Object.entries(expected).map(([expr, value]) => ({
    ...{ expr, eval_time: '70m' },
    exp_samples: value === undefined ? [] : [{ labels: '{}', value }],
  })),
});

function testRules(tests: ReturnType<typeof caseOf>[]): string {
  const file = join(scratchFolder(), 'tests.yml');
  writeFileSync(file, stringify({ rule_files: [RULES], evaluation_interval: '2m', tests }, { lineWidth: 0 }));
  return promtool(['test', 'rules', file]);
}

describe.skipIf(!hasPromtool())('examples/monitoring', () => {
  test('the rules pass promtool', () => expect(promtool(['check', 'rules', RULES])).toBe(''));

  test('each alert fires once when it should, and no other does', () => {
    const runs = ['due_runs', 'missed_runs'];
    const cases: [string, Series, string[]][] = [
      ['within budget', burning({ '5m': 0.9, '6h': 0.9, '3d': 0.9 }), []],
      ['a blip', burning({ '5m': 100, '30m': 17, '1h': 8, '6h': 1.4 }), []],
      ['an outage that is over', burning({ '1h': 50, '6h': 8 }), []],
      ['a bad day that is over', burning({ '3d': 5 }), []],
      ['an outage', burning({ '5m': 15, '1h': 15 }), ['BudgetBurnsFast']],
      ['a long partial outage', burning({ '30m': 7, '6h': 7 }), ['BudgetBurnsFast']],
      ['both', burning({ '5m': 50, '30m': 50, '1h': 50, '6h': 9 }), ['BudgetBurnsFast']],
      ['a slow leak', burning({ '6h': 2, '3d': 2 }), ['BudgetBurnsSlowly']],
      ['missed runs', burning({ '30m': 50, '6h': 10 }, runs), ['BudgetBurnsFast']],
      ['runs in time', burning({}, runs), []],
      [
        'nothing expected',
        { ...burning({}), [`group_expected_seconds{${TEAM},window="30d"}`]: 0 },
        ['TargetHasNoData'],
      ],
      ['too many targets', { 'unnamed_targets{env="production"}': 1 }, ['TargetIsNotWatched']],
      ['catching up for long', { 'windows_complete{env="production"}': 0 }, ['AvailabilityIsUnknown']],
      ['catching up briefly', { 'windows_complete{env="production"}': '1+0x32 0 0 0' }, []],
      ['one environment gone', { 'windows_complete{env="staging"}': '1+0x20 stale' }, ['AvailabilityIsUnknown']],
      ['not observing', { 'observing{}': 0 }, ['IsBlind']],
      ['a stuck outbox', { 'outbox_oldest_age_seconds{env="production"}': 601 }, ['CannotNotify']],
      ['a small, empty disk', { 'disk_free_bytes{}': 3e9, 'disk_size_bytes{}': 4e9 }, []],
      ['refusals', { 'ingest_requests_total{status="503"}': '0+9x35' }, ['TurnsEventsAway']],
    ];
    const firing = (names: string[]) =>
      Object.fromEntries(
        ALERTS.map((alert) => [
          `count(ALERTS{alertname="${alert}",alertstate="firing"})`,
          names.includes(alert.replace('Rollcall', '')) ? 1 : undefined,
        ]),
      );
    const routed = 'count(ALERTS{alertstate="firing",env="production",group="team",owner="search",severity="page"})';
    expect(
      testRules([
        ...cases.map(([name, series, names]) => caseOf(name, { ...WELL, ...series }, firing(names))),
        caseOf('no metrics at all', {}, firing(['IsBlind', 'AvailabilityIsUnknown'])),
        caseOf(
          'a full disk on each',
          { ...WELL, 'disk_free_bytes{}': 1e9, 'disk_size_bytes{}': 1e10 },
          { 'count(ALERTS)': 2 },
        ),
        caseOf('routed by owner', { ...WELL, ...burning({ '5m': 15, '1h': 15 }) }, { [routed]: 1 }),
      ]),
    ).toBe('');
  });

  test("the dashboard's queries count two replicas once, and show nothing good without data", () => {
    const { panels, templating } = JSON.parse(example('dashboard.json'));
    const chosen = { env: 'production', owner: 'search', group: '.*', window: '1h' };
    const fill = (query: string) => query.replace(/\$(\w+)/g, (_, name) => chosen[name]);
    const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => `round(100 * sum(${fill(expr)}))`));
    const expecting = (values: number[]) => Object.fromEntries(queries.map((query, index) => [query, values[index]]));
    const choices = templating.list.flatMap(({ query }) => /^label_values\((.+), \w+\)$/.exec(query)?.[1] ?? []);
    const series = {
      ...{ ...WELL, ...burning({ '1h': 4, '30d': 0.25 }) },
      ...{ [`group_agents{${TEAM},state="silent"}`]: 3, [`group_agents{${TEAM},state="online"}`]: 7 },
      [`group_shortfall_agents{${TEAM}}`]: 5,
      'open_incidents{env="production",kind="agents"}': 2,
      'owner_expected_seconds{env="production",owner="search",window="1h"}': 100,
      'owner_down_seconds{env="production",owner="search",window="1h"}': 10,
    };
    expect(
      testRules([
        caseOf('with data', series, expecting([100, 100, 300, 200, 75, 400, 96, 90, 1000, 300, 500])),
        caseOf('choices', series, Object.fromEntries(choices.map((choice) => [`count(${fill(choice)})`, 4]))),
        caseOf('without', {}, expecting([0, 0])),
      ]),
    ).toBe('');
    expect(templating.list.at(-1).query.split(',').sort()).toEqual(WINDOWS.toSorted());
    for (const [, states] of example('dashboard.json').matchAll(/state=~\\"([\w|]+)/g))
      expect(states.split('|')).toEqual(statesWith('down'));
  });
});
