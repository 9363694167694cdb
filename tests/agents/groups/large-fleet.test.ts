import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { row, rows } from '@/db/sql';
import { readGroups } from '@/lib/agents/group-rules/group-rows';
import { MOVE_BATCH } from '@/lib/agents/groups/move-agents';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { countOnline } from '@/lib/agents/liveness/count-online';
import { SWEPT_A_SECOND } from '@/lib/agents/liveness/note-silences';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { offlineQuery, readOffline } from '@/lib/analysis/recovery/read-offline';
import { chunks } from '@/lib/core/collections';
import { createRandom } from '@/lib/server/demo/random';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, reconnect, refused } from '@/tests/support/fleet';

/** Rows that take up room, and that no read shows. */
const pad = ({ db, env }: Fleet, count: number) =>
  db.execute(sql`insert into agents (env, workspace_id, agent_id, created_at)
    select ${env}::text, 'padding', n::text, 0 from generate_series(1, ${count}::int) n`);
const groupsOf = async (fleet: Fleet) =>
  Object.fromEntries((await fleet.agents()).agents.map(({ agent_id, group }) => [agent_id, group]));

describeDb('moving a large fleet', (context) => {
  test('a save moves one batch and says so, and the job moves the rest, through changes that overlap', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send(beat(0, { agent_id: 'first' }));
    await pad(fleet, MOVE_BATCH);
    await fleet.send(beat(0, { agent_id: 'last' }));
    expect(await fleet.group({ priority: 3, may_sleep: true }, 'a')).toMatchObject({ catching_up: true });
    expect(await groupsOf(fleet)).toEqual({ first: 'a', last: null });
    await fleet.group({ priority: 2, may_sleep: true }, 'b');
    await fleet.applyGroups();
    expect(await groupsOf(fleet)).toEqual({ first: 'a', last: 'a' });
    expect(await fleet.groups()).toMatchObject([{ catching_up: false }, { catching_up: false }]);

    // Between two groups that let it sleep, it is folded, and pages nobody.
    await fleet.ungroup('a');
    await fleet.group({ priority: 1 }, 'c');
    await fleet.runUntil(200);
    await trackIncidents(fleet.db, fleet.now());
    expect(await fleet.db.$count(sql`incidents`)).toBe(0);
    await fleet.applyGroups();
    expect(await groupsOf(fleet)).toEqual({ first: 'b', last: 'b' });
    expect((await fleet.agents()).counts).toMatchObject({ away: 2 });
    expect(await fleet.outages()).toEqual([]);
  });

  test('a new pool is not short for the members that have yet to join it', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send(beats(-600, 0, { agent_id: 'first' }));
    await pad(fleet, MOVE_BATCH);
    await fleet.send(beats(-600, 0, { agent_id: 'last' }));
    expect(await fleet.group({ min_online: 2 })).toMatchObject({ status: 'ok', counts: { online: 1 } });
    await fleet.group({ min_online: 3 });
    await fleet.applyGroups();
    expect(await fleet.groups()).toMatchObject([{ status: 'short', counts: { online: 2 } }]);
  });
});

describeDb('reading a large fleet', (context) => {
  test('pages hold every agent once and in order, wherever the ids lie', async () => {
    const fleet = await openFleet(context.db);
    const agents = Array.from({ length: 300 }, (_, n) => ({
      agent_id: `a${1000 + n}`,
      time: -((n * 7) % 40) - 2,
      down: n % 9 === 4,
    }));
    await fleet.send(agents.map(({ agent_id, time }) => beat(time, { agent_id })));
    await fleet.send(
      agents.flatMap(({ agent_id, time, down }) => (down ? reconnect(time + 1, 'failed', { agent_id }) : [])),
    );
    const listed: string[] = [];
    let cursor: string | null = null;
    do {
      const page = await fleet.agents({ limit: listed.length < 40 ? '2' : '90', ...(cursor && { cursor }) });
      expect(page).toMatchObject({ total: 300, offset: listed.length });
      listed.push(...page.agents.map(({ agent_id }) => agent_id));
      cursor = page.next_cursor;
    } while (cursor);
    const ordered = agents.toSorted((a, b) => Number(b.down) - Number(a.down) || a.time - b.time);
    expect(listed).toEqual(ordered.map(({ agent_id }) => agent_id));
  });

  test('between sweeps, a known deadline is met, and a new one opens its outage where it belongs', async () => {
    const fleet = await openFleet(context.db);
    await pad(fleet, 10 * SWEPT_A_SECOND);
    await fleet.send([beat(-88, { agent_id: 'known' }), beat(-88, { agent_id: 'back' })]);
    await fleet.runUntil(0);
    await fleet.send([beat(0, { agent_id: 'new', interval_ms: 1000 }), beat(0, { agent_id: 'back' })]);
    const outages = async () =>
      (await fleet.outages({ workspace_id: 'ws' })).map(({ agent_id, started_at }) => [agent_id, started_at]);
    await fleet.runUntil(5);
    expect((await fleet.agents()).counts).toMatchObject({ silent: 2, online: 1 });
    expect(await outages()).toEqual([['known', at(-58)]]);
    await fleet.runUntil(10);
    expect(await outages()).toEqual([
      ['new', at(1)],
      ['known', at(-58)],
    ]);
  });

  test('no index takes a plain heartbeat off its page', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([beat(-60), beat(-30)]);
    const read = async () => row(fleet.db, z.looseObject({}), sql`select * from agents where env = ${fleet.env}`);
    const before = await read();
    await fleet.send(beat(0, { no_progress_ms: 5 }));
    const after = await read();
    const changed = Object.keys(after).filter((column) => after[column] !== before[column]);
    expect(changed).toContain('due_observed');
    const indexes = await rows(
      fleet.db,
      z.object({ indexdef: z.string() }),
      sql`select indexdef from pg_indexes where tablename = 'agents'`,
    );
    expect(
      changed.filter((column) => indexes.some(({ indexdef }) => new RegExp(`\\b${column}\\b`).test(indexdef))),
    ).toEqual([]);
  });

  test('a pool is short exactly when its members’ history says so', async () => {
    const fleet = await openFleet(context.db);
    const random = createRandom(7);
    const names = Array.from({ length: 30 }, (_, n) => `pool${n}`);
    const endings = [{}, { stopping: true }, { stopping: true, exit_code: 1 }, { no_progress_ms: 700_000 }];
    const events = names.flatMap((workspace_id) =>
      ['a', 'b', 'c'].flatMap((agent_id) => {
        const [from, own] = [random.pick([-900, -900, -420, -210]), { workspace_id, agent_id }];
        const to = Math.max(from, random.pick([-600, -420, -360, -330, -270, -120, 0]));
        const ending = random.chance(0.4)
          ? beats(to + 30, random.pick([0, -100]), { ...own, ...refused })
          : [beat(to + 1, { ...own, ...random.pick(endings) })];
        const again = random.chance(0.3) ? beats(-60, 0, { ...own, ...refused, instance_id: 'b' }) : [];
        return [...beats(from, to, own), ...ending, ...(to < -200 ? again : [])];
      }),
    );
    for (const name of names) await fleet.group({ match: { workspace_id: name }, min_online: 2 }, name);
    await fleet.observeUntil(5);
    for (const batch of chunks(events, 1000)) await fleet.send(batch);
    const agents = await agentsAt(fleet.db, fleet.now());
    const expected: string[] = [];
    for (const { id, name } of await readGroups(fleet.db, sql`env = ${fleet.env}`)) {
      const [{ most }] = await countOnline(fleet.db, agents, id, [fleet.now() - 300_000, fleet.now()]);
      if (most < 2) expected.push(name);
    }
    expect(expected.length).toBeGreaterThan(5);
    expect(expected.length).toBeLessThan(25);
    expect((await fleet.agents()).short_pools).toEqual(expected);
  });

  test('the list and the chart take a label whole, whatever it holds', async () => {
    const fleet = await openFleet(context.db);
    const sets = [{ zone: 'eu' }, { a: '1', zone: 'eu' }, { zone: 'eu-2' }, { ozone: 'eu' }, { note: ',"zone":"eu"' }];
    await fleet.send(sets.map((labels, n) => beat(0, { agent_id: `a${n}`, labels })));
    await fleet.runUntil(100);
    const count = async (label: string, publicOnly = false) => {
      const { buckets } = await readOffline(
        fleet.db,
        fleet.env,
        { ...offlineQuery.parse({ label }), publicOnly },
        fleet.now(),
      );
      return buckets.at(-1)?.offline;
    };
    const note = 'note=,"zone":"eu"';
    expect([await count('zone=eu'), await count(note), await count(note, true)]).toEqual([2, 1, 0]);
    expect((await fleet.agents({ label: 'zone=eu' })).total).toBe(2);
    expect((await fleet.agents({ q: note })).total).toBe(1);
  });
});
