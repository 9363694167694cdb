import { parse } from 'csv-parse/sync';
import { beforeEach, expect, test } from 'vitest';
import { comparisonCsv } from '@/lib/analysis/releases/csv';
import { listReleases } from '@/lib/analysis/releases/list-releases';
import { comparisonMarkdown } from '@/lib/analysis/releases/markdown';
import { comparisonQuery, readComparison } from '@/lib/analysis/releases/read-comparison';
import { comparison } from '@/lib/analysis/releases/replies';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, operation, reconnect } from '@/tests/support/fleet';
import { agent, BUG, between, HOUR, opens, operations, outages, RESET, running, times } from './samples';

const [OLD, NEW] = ['1.9.0', '1.10.0'];

describeDb('comparing releases', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  const compare = async (query = {}) =>
    comparison.parse(await readComparison(fleet.db, fleet.env, comparisonQuery.parse(query), fleet.now()));
  async function after(...events: object[][]) {
    expect((await fleet.send(events.flat())).rejected).toEqual([]);
    return compare();
  }

  test('releases are listed newest first, with the agents that run each now', async () => {
    const { measures } = await after(
      times(12, () => running(NEW, -900, 0)),
      running(OLD, -60, 0),
      running(OLD, -60, 0, { agent_id: 'gone' }),
      [beat(0), operation(-30, 'success', { release: '1.2' })],
    );
    await fleet.retire('gone');
    expect((await listReleases(fleet.db, fleet.env, { limit: 100 })).releases).toMatchObject([
      { release: NEW, first_seen_at: at(-900), adoption: { k: 12, n: 14 } },
      { release: OLD, first_seen_at: at(-60), adoption: { k: 1, n: 14 } },
      { release: '1.2', adoption: { k: 0, n: 14 } },
    ]);
    expect(measures.adoption).toMatchObject({ a: { k: 2 }, b: { k: 12 }, verdict: 'no_clear_change' });
    const reply = await compare();
    expect(comparisonMarkdown(reply, 'UTC')).toContain('| Adoption | 7.1% (1 of 14) | 85.7% (12 of 14) | – | – |');
    const rows = parse(await comparisonCsv(reply).text(), { columns: true });
    expect(rows.find(({ measure }) => measure === 'adoption').verdict).toBe('');
  });

  test('Markdown opens with the summary, and gives times in the zone that it names', async () => {
    await after(operations(50, OLD), operations(30, NEW), operations(20, NEW, 'error', BUG));
    const reply = { ...(await compare()), from: '2026-03-01T20:00:00.000Z', to: '2026-03-02T03:00:00.000Z' };
    const [, summary, scope] = comparisonMarkdown(reply, 'Asia/Kolkata').split('\n\n');
    expect(summary).toMatch(/^- \*\*Worse:\*\* Successful operations · Failed operations · `.+`\n/);
    expect(summary).not.toContain('secret');
    expect(scope).toBe('All workspaces, from 2 Mar 2026, 01:30 to 2 Mar 2026, 08:30 (Asia/Kolkata).');
  });

  test('it takes the latest two over all history, unless told otherwise', async () => {
    await expect(compare()).rejects.toThrow('needs two releases');
    const whole = await after(
      operations(1, '1.0.0'),
      operations(2, OLD, 'success', { time: at(-120 * HOUR - 1) }),
      operations(3, NEW),
      operations(4, NEW, 'success', { workspace_id: 'other' }),
    );
    expect(whole).toMatchObject({ a: { release: OLD, operations: 2 }, b: { release: NEW, operations: 7 } });
    expect((await compare({ workspace_id: 'other' })).b.operations).toBe(4);
    expect((await compare({ from: at(-2 * HOUR) })).a.operations).toBe(0);
    expect((await compare({ to: at(-900 * HOUR) })).a.operations).toBe(0);
    expect((await compare({ b: OLD })).a.release).toBe('1.0.0');
    expect((await compare({ a: NEW })).b.release).toBe(OLD);
    await expect(compare({ a: '7' })).rejects.toThrow('release “7”');
    await expect(compare({ a: OLD, b: OLD })).rejects.toThrow('two different');
  });

  test('relabelling error as rejected is no clear change', async () => {
    const { measures, causes } = await after(
      ...[operations(80, OLD), operations(20, OLD, 'error', RESET)],
      ...[operations(160, NEW), operations(40, NEW, 'rejected', RESET)],
    );
    const same = { a: { k: 20, n: 100 }, b: { k: 40, n: 200 }, difference: { value: 0 }, verdict: 'no_clear_change' };
    expect(measures.failed_operations).toMatchObject(same);
    expect(causes).toMatchObject([{ ...same, outcomes: { a: { error: 20 }, b: { error: 0, rejected: 40 } } }]);
    expect(await fleet.events({ release: NEW, fingerprint: causes[0].fingerprint })).toHaveLength(40);
  });

  test.each([
    ['partial', BUG],
    ['rejected', { failure_codes: ['path_not_found'] }],
    ['error', { ...BUG, error_retryable: true }],
    ['error', { ...BUG, error_overloaded: true }],
    ['error', { ...BUG, error_code: 'E_PLANS' }],
    ['error', { error_type: 'PlanError', error_message: 'in other words' }],
  ])('the same failures logged as %s with %j are neither better nor worse', async (outcome, fields) => {
    const { measures, causes } = await after(
      ...[operations(90, OLD), operations(30, OLD, 'error', BUG)],
      ...[operations(90, NEW), operations(30, NEW, outcome, fields)],
    );
    expect(Object.keys(measures)[0]).toBe('successful_operations');
    expect(measures.successful_operations).toMatchObject({ a: { k: 90, n: 120 }, b: { k: 90, n: 120 } });
    const { successful_operations, failed_operations, caller_mistakes } = measures;
    for (const { verdict } of [successful_operations, failed_operations, caller_mistakes, ...causes]) {
      expect(verdict).toBe('no_clear_change');
    }
  });

  test.each([
    ['all the time', (n) => n % 10 < 3],
    ['for the last two of seven minutes', (n) => n < 120],
  ])('a new defect that is logged as partial %s is worse', async (_, fails) => {
    const run = (release) =>
      times(400, (n) =>
        release === NEW && fails(n)
          ? operation(-n, 'partial', { release, ...BUG })
          : operation(-n, 'success', { release }),
      );
    const { measures, causes } = await after(run(OLD), run(NEW));
    expect([measures.successful_operations, measures.failed_operations, ...causes]).toMatchObject([
      { b: { k: 280 }, verdict: 'worse' },
      { b: { k: 120 }, verdict: 'worse' },
      { outcomes: { b: { partial: 120 } }, verdict: 'worse' },
    ]);
  });

  test('a new defect is worse even beside a larger fix', async () => {
    const { causes } = await after(
      ...[operations(60, OLD), operations(40, OLD, 'error', BUG)],
      ...[operations(90, NEW), operations(10, NEW, 'error', { error_type: 'RangeError' })],
    );
    expect(causes.map(({ verdict }) => verdict)).toEqual(['worse', 'better']);
  });

  test.each([
    ['seven minutes', 1],
    ['a day', 216],
    ['four weeks', 6000],
  ])('one burst of failures in %s is not worse, but as many spread out are', async (_, apart) => {
    const steady = (release) => times(200, (n) => operation(-2 * n * apart, 'success', { release }));
    const failures = (release, timeOf) =>
      times(60, (n) => operation(timeOf(n), 'error', { release, ...BUG, id: `${release}-${n}` }));
    await after(
      ...[steady('1'), steady('2'), steady('3')],
      ...[failures('2', (n) => -100 * apart + n / 20), failures('3', (n) => -6.5 * n * apart)],
    );
    const verdicts = ({ measures, causes }) =>
      [measures.successful_operations, measures.failed_operations, ...causes].map(({ verdict }) => verdict);
    expect(verdicts(await compare({ a: '1', b: '2' }))).not.toContain('worse');
    expect(verdicts(await compare({ a: '1', b: '3' }))).toEqual(['worse', 'worse', 'worse']);
  });

  test('outages of senders with no instance_id are counted in each rate that holds them', async () => {
    const unnamed = outages(3, NEW, { took: 20 }).map((event) => ({ ...event, instance_id: undefined }));
    const reply = await after(outages(1, OLD), outages(2, NEW, { took: 20 }), unnamed);
    expect(reply.measures.back_unaided.b).toMatchObject({ n: 5, behind: { no_instance_id: 3 } });
    expect(comparisonMarkdown(reply, 'UTC')).toContain('3 with no instance_id');
    const range = between(-40 * HOUR, 0);
    const { rate, within } = (await fleet.recovery(range)).totals.outages;
    expect([rate, within[60]]).toMatchObject(Array(2).fill({ n: 6, no_instance_id: 3 }));
    expect(await fleet.outages({ ...range, no_instance_id: 'true' })).toHaveLength(3);
  });

  test('callers’ mistakes stand apart, and the causes that remain come first', async () => {
    const mistake = { failure_codes: ['path_not_found'] };
    const { measures, causes } = await after(
      ...[operations(70, OLD), operations(30, OLD, 'error', BUG)],
      ...[operations(88, NEW), operations(8, NEW, 'error', mistake), operations(4, NEW, 'partial', mistake)],
    );
    expect(measures.failed_operations).toMatchObject({ b: { k: 0, n: 100 }, verdict: 'better' });
    expect(measures.caller_mistakes).toMatchObject({ b: { k: 12 }, verdict: 'worse' });
    expect(causes).toMatchObject([{ class: 'caller' }, { class: 'defect', verdict: 'better' }]);
  });

  test('a quiet week is not exercised, until a retried open shows that the fault was met', async () => {
    const verdicts = ({ measures, causes }) =>
      [causes[0], measures.failed_operations, measures.session_open_recovery].map(({ verdict }) => verdict);
    const quiet = await after(
      ...[operations(80, OLD), operations(20, OLD, 'error', RESET), opens(20, OLD, false), operations(100, NEW)],
    );
    expect(verdicts(quiet)).toEqual(['not_exercised', 'not_exercised', 'not_exercised']);
    expect(verdicts(await after(opens(15, NEW, true)))).toEqual(['better', 'better', 'better']);
  });

  test('an overload that did not come again is not exercised, but does not hide a real fix', async () => {
    const { measures, causes } = await after(
      ...[operations(30, OLD, 'error', { error_overloaded: true }), operations(20, OLD, 'error', BUG)],
      ...[operations(50, OLD), operations(100, NEW), opens(1, NEW, true)],
    );
    expect(causes.map(({ verdict }) => verdict)).toEqual(['not_exercised', 'better']);
    expect(measures.failed_operations.verdict).toBe('better');
  });

  test('a release with no outage has not shown that it comes back', async () => {
    const { measures } = await after(outages(12, OLD), running(NEW, -20 * HOUR, 0));
    expect(measures.back_unaided).toMatchObject({ b: { value: null }, difference: null, verdict: 'not_exercised' });
    expect(measures.outage_rate.verdict).toBe('better');
  });

  test('slow recoveries that replace none at all are better, and a percentile never reached says so', async () => {
    const reply = await after(
      ...[outages(30, OLD, { took: 20 }), outages(20, OLD, { from: -20 * HOUR })],
      ...[outages(30, NEW, { took: 20 }), outages(19, NEW, { from: -20 * HOUR, took: 300 })],
      outages(1, NEW, { from: -HOUR }),
    );
    expect(reply.measures).toMatchObject({
      back_within_60: { a: { k: 30, n: 50 }, b: { k: 30, n: 50 }, verdict: 'no_clear_change' },
      back_within_300: { b: { k: 49, n: 50 }, verdict: 'better' },
      back_within_1800: { verdict: 'better' },
    });
    expect(reply.a.time_to_recover_ms).toEqual({ p50: 20_000, p90: null });
    expect(comparisonMarkdown(reply, 'UTC')).toContain('| Time until 90% are back | Never reached | 5 min |');
  });

  test('an outage too young for its minutes is left out, as on the recovery page', async () => {
    const { measures } = await after(outages(1, OLD), outages(1, NEW, { from: -120, took: 10 }));
    const { within } = (await fleet.recovery({ release: NEW })).totals.outages;
    expect([within[60].n, within[300].n]).toEqual([1, 0]);
    expect([measures.back_within_60.b, measures.back_within_300.b]).toMatchObject(
      [within[60], within[300]].map(({ k, n, low }) => ({ k, n, low })),
    );
  });

  test('nine failed attempts and a success are one outage, recovered', async () => {
    const who = agent(NEW);
    const attempts = times(10, (n) => reconnect(n - 100, n < 9 ? 'failed' : 'success', who));
    expect((await after(operations(1, OLD), attempts)).measures.back_unaided.b).toMatchObject({ k: 1, n: 1 });
  });

  test('restarted is not recovered', async () => {
    const { measures, b } = await after(
      outages(12, OLD, { took: 20 }),
      outages(12, NEW, { took: 20, last: { instance_id: 'second' } }),
    );
    expect(measures.back_unaided).toMatchObject({ b: { k: 0, n: 12 }, verdict: 'worse' });
    expect(b).toMatchObject({ outages: { restarted: 12 }, time_to_recover_ms: { p50: null } });
  });

  test('3 of 3 is 44% to 100%, and too little data', async () => {
    const reply = await after(opens(30, OLD, false), opens(3, NEW, true));
    expect(reply.measures.session_open_recovery.verdict).toBe('too_little_data');
    expect(comparisonMarkdown(reply, 'UTC')).toContain('100% (3 of 3; 43.9% to 100%)');
    expect(reply.measures.outage_rate).toMatchObject({ a: { value: null }, verdict: 'too_little_data' });
  });

  test('400 outages of one burst buy no verdict', async () => {
    const { measures } = await after(
      outages(400, OLD, { apart: 0.5 }),
      outages(12, NEW, { took: 20 }),
      times(10, () => running(NEW, -20 * HOUR, 0)),
    );
    const bunched = { a: { behind: { agents: 400, bursts: 1 } }, verdict: 'too_little_data' };
    expect([measures.outage_rate, measures.back_unaided]).toMatchObject([bunched, bunched]);
    expect(measures.back_unaided.b.behind).toEqual({ agents: 12, bursts: 12, no_instance_id: 0 });
    expect(measures.back_unaided.difference.low).toBeLessThan(0.2);
  });

  test('agent-hours follow an upgrade, and are clipped to the range and workspace', async () => {
    const who = agent(OLD);
    const upgraded = { ...who, release: NEW };
    const whole = await after(
      [beat(-10 * HOUR, who), reconnect(-9 * HOUR, 'failed', who), beat(-6 * HOUR, upgraded), beat(0, upgraded)],
      running(NEW, -2 * HOUR, 0, { workspace_id: 'other' }),
    );
    expect(whole.measures.outage_rate).toMatchObject({ a: { k: 1, n: 4, value: 250 }, b: { k: 0, n: 8 } });
    const part = await compare({ ...between(-7 * HOUR, -HOUR), workspace_id: 'ws' });
    expect(part.measures.outage_rate).toMatchObject({ a: { k: 0, n: 1 }, b: { k: 0, n: 5 } });
  });

  test('Rollcall’s downtime is neither agent-hours nor an outage', async () => {
    await after(operations(1, OLD), beats(-900, 0, { release: NEW }));
    await fleet.downUntil(2 * HOUR);
    await fleet.send(beat(2 * HOUR, { release: NEW }));
    const reply = await compare();
    expect(reply.measures.outage_rate.b).toMatchObject({ k: 0, n: 0.25 });
    expect(reply.unobserved).toEqual([between(0, 2 * HOUR)]);
    expect(comparisonMarkdown(reply, 'UTC')).toContain('not observing for 2 h');
  });

  test('exports hold the reply’s figures, no message, and senders’ text as text', async () => {
    const release = '=1+1 | `x` [a](b) @all';
    const reply = await after(
      operations(4, OLD, 'success', { time: at(-2 * HOUR) }),
      operations(3, release, 'error', { ...BUG, error_type: '@SUM(1)\\|\n# <b>' }),
    );
    expect(reply.causes[0].title).toContain('secret plans');
    expect(reply.causes[0].label).not.toContain('SUM');
    // A label that an earlier version stored may hold any text.
    reply.causes[0].label = '@SUM(1)\\|\n# <b>';
    const [markdown, response] = [comparisonMarkdown(reply, 'UTC'), comparisonCsv(reply)];
    const csv = await response.text();
    expect(markdown + csv).not.toContain('secret');
    expect(markdown).toContain('| `` =1+1 \\| `x` [a](b) @all `` |');
    expect(markdown).toContain(`| \`@SUM(1)\\\\\\| # <b>\` (defect, ${reply.causes[0].fingerprint.slice(0, 11)}) |`);
    expect(response.headers.get('content-disposition')).toMatch(/^attachment; filename="[\w.-]+"$/);
    expect(parse(csv, { columns: true }).at(-1)).toMatchObject({
      ...{ name: expect.stringMatching(/^'@SUM/), b_release: `'${release}`, b_k: '3', a_n: '4' },
      difference_low: String(reply.causes[0].difference.low),
    });
    expect(parse(csv, { columns: true }).find(({ measure }) => measure === 'failed_operations').difference).toBe('1');
    const swapped = await comparisonCsv(await compare({ a: release, b: OLD })).text();
    expect(parse(swapped, { columns: true }).at(-1).difference).toBe('-1');
  });
});
