import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { listWorkspaces, workspacesQuery } from '@/lib/analysis/workspaces/list-workspaces';
import { readWorkspace, workspaceQuery } from '@/lib/analysis/workspaces/read-workspace';
import { workspaceDetail, workspaceList } from '@/lib/analysis/workspaces/replies';
import { describeDb } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, operation, reconnect, retry } from '@/tests/support/fleet';

const DAY = 86_400;
const BUG = { error_type: 'TypeError' };
const RESET = { error_message: 'Internal error in Durable Object storage caused object to be reset' };
const times = (count: number, outcome: string, fields = {}, from = -2000) =>
  Array.from({ length: count }, (_, n) => operation(from + n, outcome, fields));

describeDb('workspaces', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  const list = async (query = {}) =>
    workspaceList.parse(await listWorkspaces(fleet.db, fleet.env, workspacesQuery.parse(query), fleet.now()));
  const ids = async (query = {}) => (await list(query)).workspaces.map(({ workspace_id }) => workspace_id);
  const detail = async (query = {}) =>
    workspaceDetail.parse(
      await readWorkspace(fleet.db, fleet.env, workspaceQuery.parse({ workspace_id: 'ws', ...query }), fleet.now()),
    );
  const verdict = async (query = {}) => {
    const { status, reasons } = (await detail(query)).workspace;
    return [status, ...reasons.map(({ text }) => text)];
  };

  test('the worst comes first, with its reasons in words', async () => {
    await fleet.send([
      operation(-3 * DAY, 'success', { workspace_id: 'b-quiet' }),
      ...times(5, 'error', { workspace_id: 'd-buggy', ...BUG }),
      operation(-3 * DAY, 'error', { workspace_id: 'e-waiting', commit_state: 'unknown' }),
      beat(0, { workspace_id: 'f-down' }),
    ]);
    await fleet.runUntil(200);
    await fleet.send([
      beat(200, { workspace_id: 'a-well' }),
      beat(195, { workspace_id: 'c-shaky' }),
      reconnect(200, 'failed', { workspace_id: 'c-shaky' }),
      beat(200, { workspace_id: 'f-down', agent_id: 'other' }),
    ]);
    const { workspaces, counts } = await list();
    expect(workspaces.map(({ workspace_id, status, reasons }) => [workspace_id, status, reasons[0].text])).toEqual([
      ['f-down', 'failing', '1 of 2 agents offline'],
      ['d-buggy', 'failing', '5 of 5 operations failed'],
      ['c-shaky', 'degraded', '1 of 1 agent offline'],
      ['e-waiting', 'degraded', '1 item needs a person'],
      ['b-quiet', 'unknown', 'No agent is running, and no operation was reported'],
      ['a-well', 'healthy', '1 agent online'],
    ]);
    expect(counts).toEqual({ failing: 2, degraded: 2, unknown: 1, healthy: 1 });
  });

  test('callers’ mistakes and the host’s refusals leave it healthy, and do not hide a fault', async () => {
    await fleet.send([
      ...['a', 'b', 'c', 'd'].flatMap((code) => times(30, 'error', { failure_codes: [code] })),
      ...times(9, 'error', { error_code: 'TransactionConflicted' }),
    ]);
    expect((await detail()).workspace.classes).toMatchObject({ caller: 120, conflict: 9, defect: 0 });
    expect(await verdict()).toEqual(['healthy', 'No server-side failures in 129 operations']);
    await fleet.send(operation(0, 'error', BUG));
    expect((await detail()).top_failures.map((group) => group.class)).toEqual(['defect', 'caller', 'caller', 'caller']);
  });

  test.each([
    [1, 100, 'healthy'],
    [1, 99, 'degraded'],
    [4, 0, 'degraded'],
    [5, 96, 'degraded'],
    [5, 95, 'failing'],
  ])('%i faults beside %i successes is %s', async (faults, successes, status) => {
    await fleet.send([...times(faults, 'rejected', RESET), ...times(successes, 'success')]);
    expect(await verdict()).toEqual([status, `${faults} of ${faults + successes} operations failed`]);
  });

  test.each([
    [1, 33, undefined, 'degraded', ''],
    [1, 11, undefined, 'degraded', ''],
    [1, 10, undefined, 'failing', ''],
    [1, 50, 99.8, 'failing', ', against a target of 99.8%'],
    [1, 51, 99.8, 'degraded', ', against a target of 99.8%'],
    [2, 5, 80, 'degraded', ', against a target of 80%'],
    [2, 4, 80, 'failing', ', against a target of 80%'],
  ])('%i of %i agents down with the target %s is %s', async (down, all, target, status, against) => {
    await fleet.group({ match: { agent_id: 'down*' }, target }, 'down');
    await fleet.group({ match: { agent_id: 'up*' }, target: 99.999 }, 'up');
    await fleet.send(
      Array.from({ length: all }, (_, n) =>
        beat(0, n < down ? { agent_id: `down${n}`, stopping: true, exit_code: 1 } : { agent_id: `up${n}` }),
      ),
    );
    expect(await verdict()).toEqual([status, `${down} of ${all} agents offline${against}`]);
    expect((await verdict({ group: 'up' }))[0]).toBe('healthy');
  });

  test('an exhausted open and its operation are one failure, and an open alone is one too', async () => {
    await fleet.send([-3, -2, -1].flatMap((time) => [retry(time, false), operation(time, 'rejected', RESET)]));
    expect((await detail()).workspace).toMatchObject({ failures: 3, status: 'degraded' });
    await fleet.send([retry(-20, false), retry(-10, false), retry(-5, true)]);
    expect((await detail()).workspace).toMatchObject({ failures: 5, status: 'failing' });
  });

  test('an exhausted open hides behind no other failure', async () => {
    const failures = async (workspace_id: string, ...events: object[]) => {
      await fleet.send(events.map((event) => ({ ...event, workspace_id })));
      return (await detail({ workspace_id })).workspace.failures;
    };
    const [one, other] = [{ operation_id: 'one' }, { operation_id: 'other' }];
    expect({
      bug: await failures('bug', retry(-5, false), operation(-5, 'error', BUG)),
      later: await failures('later', retry(-60, false), operation(-5, 'rejected', RESET)),
      other: await failures('other', retry(-5, false, one), operation(-5, 'rejected', { ...RESET, ...other })),
      named: await failures('named', retry(-9, false, one), operation(-5, 'error', { ...BUG, ...one })),
      edge: await failures('edge', retry(-900.01, false), operation(-900, 'rejected', { ...RESET, ...one })),
    }).toEqual({ bug: 2, later: 2, other: 2, named: 1, edge: 1 });
  });

  test('paging gives each workspace once, though their order changes', async () => {
    await fleet.send(['a', 'b', 'c', 'd'].map((workspace_id) => operation(0, 'success', { workspace_id })));
    const { next_cursor: cursor } = await list({ limit: 2 });
    await fleet.send(operation(0, 'error', { workspace_id: 'd', ...BUG }));
    expect(await ids({ limit: 2, cursor })).toEqual(['d', 'c']);
  });

  test('it is not healthy while its agents go unobserved, nor once they have all stopped', async () => {
    await fleet.send([beat(0), operation(0, 'success'), beat(0, { workspace_id: 'idle', stopping: true })]);
    expect(await verdict()).toEqual(['healthy', '1 agent online', 'No server-side failures in 1 operation']);
    fleet.jumpTo(3600);
    expect(await verdict()).toEqual(['unknown', '1 of 1 agent not observed']);
    expect((await detail({ workspace_id: 'idle' })).workspace.status).toBe('unknown');
  });

  test('search, status and paging are done on the server', async () => {
    await fleet.send(['a_1', 'ab1', 'A_2', 'z%'].map((workspace_id) => operation(0, 'success', { workspace_id })));
    await fleet.send(operation(0, 'error', { workspace_id: 'z%', ...BUG }));
    const first = await list({ limit: 3 });
    expect(first).toMatchObject({ total: 4, workspaces: [{ workspace_id: 'z%' }, {}, {}] });
    expect(await list({ limit: 3, cursor: first.next_cursor })).toMatchObject({
      workspaces: [{ workspace_id: 'ab1' }],
      next_cursor: null,
    });
    expect(await ids({ q: 'a_' })).toEqual(['A_2', 'a_1']);
    expect(await ids({ q: '%' })).toEqual(['z%']);
    expect(await list({ status: 'degraded' })).toMatchObject({ total: 1, counts: { healthy: 3 } });
    await expect(list({ cursor: 'x' })).rejects.toThrow('cursor');
    await expect(detail({ workspace_id: 'nowhere' })).rejects.toThrow('No workspace with that id');
  });

  test('names and durations merge across days, and need no raw events', async () => {
    await fleet.send([
      ...times(90, 'success', { operation: 'mcp:read', duration_ms: 100, release: 'r1' }, -3 * DAY),
      ...times(10, 'error', { operation: 'mcp:read', duration_ms: 4000, release: 'r2', ...BUG }, -2 * DAY),
      operation(-DAY, 'partial', { failure_codes: ['path_not_found'] }),
      operation(-DAY, 'success', { workspace_id: 'other', duration_ms: 9 }),
    ]);
    await fleet.db.execute(sql`delete from events where env = ${fleet.env}`);
    const week = { from: at(-7 * DAY) };
    const { duration, by_name, workspace } = await detail(week);
    expect(workspace.operations).toMatchObject({ total: 101, success: 90, partial: 1, error: 10 });
    expect(duration.timed).toBe(100);
    expect(duration.p50_ms / 100).toBeCloseTo(1, 1);
    expect(duration.p95_ms / 4000).toBeCloseTo(1, 1);
    expect(by_name).toMatchObject([
      { name: 'mcp:read', total: 100, error: 10, duration },
      { name: 'edit', partial: 1, duration: { timed: 0, p50_ms: null, p95_ms: null } },
    ]);
    expect(await verdict({ ...week, release: 'r1' })).toEqual(['healthy', 'No server-side failures in 90 operations']);
  });

  test('the documents hit most are counted by their retried opens', async () => {
    await fleet.send([
      retry(-4, true, { item_id: 'plan' }),
      retry(-3, false, { item_id: 'plan' }),
      retry(-2, true, { item_id: 'notes' }),
      retry(-1, true),
      retry(-1, false, { item_id: 'notes', workspace_id: 'other' }),
    ]);
    const { documents, workspace } = await detail();
    expect(documents).toEqual([
      { item_id: 'plan', retried: 2, exhausted: 1, last_at: at(-3) },
      { item_id: 'notes', retried: 1, exhausted: 0, last_at: at(-2) },
    ]);
    expect(workspace.session_opens).toMatchObject({ retried: 4, recovered: 3, exhausted: 1 });
  });
});
