import { randomInt } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { listReleases, releasesQuery } from '@/lib/analysis/releases/list-releases';
import { comparisonMarkdown } from '@/lib/analysis/releases/markdown';
import { comparisonQuery, readComparison } from '@/lib/analysis/releases/read-comparison';
import { describeDb } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, operation, reconnect } from '@/tests/support/fleet';
import { BUG, HOUR, operations, running, times } from './samples';

describeDb('releases of several services', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });
  const compare = (query = {}) => readComparison(fleet.db, fleet.env, comparisonQuery.parse(query), fleet.now());
  const send = async (...events: object[][]) => expect((await fleet.send(events.flat())).rejected).toEqual([]);
  const [node, python] = [{ service: 'node' }, { service: 'python' }];

  test('are never compared with each other', async () => {
    await send(running('2.0.0', -60, 0, node), running('3.1.0', -60, 0, python), running('1.0.0', -60, 0));
    await expect(compare()).rejects.toThrow('two releases of one service');
    await expect(compare({ b: '3.1.0' })).rejects.toThrow('two releases of one service');
    await expect(compare({ a: '2.0.0', b: '3.1.0' })).rejects.toThrow('not both releases of one service');
    await expect(compare({ service: 'go' })).rejects.toThrow('service “go”');

    await send(running('2.1.0', -30, 0, node));
    expect(await compare()).toMatchObject({
      a: { ...node, release: '2.0.0' },
      b: { ...node, release: '2.1.0', adoption: { k: 1, n: 2 } },
    });
  });

  test('keep their own counts under the same names', async () => {
    await send(
      ...[operations(1, '1', 'success', node), operations(2, '2', 'success', node), running('2', -HOUR, 0, node)],
      ...[operations(3, '1', 'success', python), operations(4, '2', 'error', { ...python, ...BUG })],
      ...[operations(5, '1'), operations(6, '2'), running('2', -3 * HOUR, 0, python)],
      [reconnect(-60, 'failed', { ...python, release: '2' }), operation(-1, 'success', { ...python, release: '1' })],
    );
    const counts = async (query) => {
      const { a, b, causes } = await compare(query);
      return [a.operations, b.operations, causes.length, b.outages.total, b.agent_hours];
    };
    expect(await counts(node)).toEqual([1, 2, 0, 0, 1]);
    expect(await counts(python)).toEqual([4, 4, 1, 1, 3]);
    expect(await counts({ no_service: 'true' })).toEqual([5, 6, 0, 0, 0]);
    const { releases, services } = await listReleases(fleet.db, fleet.env, { limit: 100 });
    expect([releases.length, services.length]).toEqual([2, 3]);
  });

  test('a release from before the sender named its service can be the baseline', async () => {
    await send(operations(3, '1'), operations(4, '2', 'success', node));
    expect(await compare({ a: '1', b: '2' })).toMatchObject({
      a: { service: null, operations: 3 },
      b: { ...node, operations: 4 },
    });
  });

  test('an agent keeps the latest service that it sent, and its hours follow a change', async () => {
    const seldom = { interval_ms: 24 * HOUR * 1000 };
    await send([beat(-4 * HOUR, { ...seldom, ...node, release: '1' }), beat(-3 * HOUR, { release: '2' })]);
    expect(await fleet.agent()).toMatchObject({ ...node, release: '2' });
    await send([beat(-HOUR, python), beat(0)]);
    expect(await fleet.agent()).toMatchObject({ ...python, release: '2' });
    expect(await compare(node)).toMatchObject({ a: { agent_hours: 1 }, b: { agent_hours: 2 } });
    expect(await listReleases(fleet.db, fleet.env, { limit: 100, ...python })).toMatchObject({
      releases: [{ release: '2', first_seen_at: at(-HOUR) }],
      services: [
        { ...python, comparable: false },
        { ...node, comparable: true },
      ],
    });
  });

  test('pages hold each name once, and a release on any of them can be found and compared', async () => {
    await send(
      times(250, (n) => operation(n - 2 * HOUR, 'success', { ...node, release: `build-${n}` })),
      times(3, (n) => operation(-60, 'success', { ...python, release: `build-${n * 125}` })),
    );
    const list = (query) => listReleases(fleet.db, fleet.env, releasesQuery.parse(query));
    const names = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await list({ cursor });
      expect(page.releases.length).toBeLessThanOrEqual(100);
      names.push(...page.releases.map(({ release }) => release));
      cursor = page.next_cursor;
    }
    expect(names).toEqual(times(251, (n) => `build-${250 - n}`));
    expect((await list({ ...python, q: 'D-12' })).releases).toMatchObject([{ release: 'build-125' }]);
    expect((await list({ release: 'build-1' })).releases).toMatchObject([{ release: 'build-1' }]);
    await expect(list({ cursor: 'next' })).rejects.toThrow('next_cursor');
    expect((await compare({ b: 'build-7' })).a.release).toBe('build-6');
    expect((await compare({ a: 'build-7' })).b.release).toBe('build-249');
  });

  test('a group or an owner narrows the agents, and picks their service', async () => {
    await fleet.group({ match: { workspace_id: 'eu' }, owner: 'ops' });
    const eu = { ...node, workspace_id: 'eu' };
    await send(
      ...[running('1', -5 * HOUR, 0, eu), running('2', -2 * HOUR, 0, eu), running('2', -HOUR, 0, node)],
      ...[running('1', -60, 0, python), running('2', -30, 0, python), operations(3, '2', 'success', eu)],
      [eu, node].map((where) => reconnect(-60, 'failed', { ...where, release: '2' })),
    );
    for (const scope of [{ group: 'team' }, { owner: 'ops' }]) {
      const reply = await compare(scope);
      expect(reply).toMatchObject({
        ...{ ...scope, a: { ...node, agent_hours: 5 } },
        b: { agent_hours: 2, operations: 0, outages: { total: 1 }, adoption: { k: 2, n: 3 } },
      });
      expect(comparisonMarkdown(reply, 'UTC')).toContain('belong to no group');
      const { releases } = await listReleases(fleet.db, fleet.env, { limit: 100, ...scope });
      expect(releases[0]).toMatchObject({ release: '2', adoption: { k: 2, n: 3 } });
    }
    expect((await compare({ ...node, no_group: 'true' })).b).toMatchObject({ agent_hours: 1, outages: { total: 1 } });
    expect((await compare({ ...node, owner: 'nobody' })).b.agent_hours).toBe(0);
  });

  test('the longest names and odd text are stored and found', async () => {
    const long = () => String.fromCodePoint(...Array.from({ length: 200 }, () => randomInt(0x20000, 0x2a000)));
    const names = { workspace_id: long(), service: long(), release: long(), operation: long() };
    await send([operation(-1, 'error', { ...names, error_message: 'a\0b\ud800', 'x\0': { '\udc00': '\0' } })]);
    expect(await fleet.events({ service: names.service, class: 'defect' })).toHaveLength(1);
  });
});
