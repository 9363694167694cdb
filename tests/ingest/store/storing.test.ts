import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { describeOnBoth } from '@/tests/support/databases';
import { at, beat, type Fleet, openFleet, operation, reconnect, retry } from '@/tests/support/fleet';

describeOnBoth('storing events', (context) => {
  let fleet: Fleet;
  beforeEach(async () => {
    fleet = await openFleet(context.db);
  });

  test('each comes back as it was sent, newest first', async () => {
    const odd = 'NULL, {"a"} \\ \\n \n\t\x1f \\u0041 \'; --';
    const sent = [
      operation(-1, 'error', {
        id: 'o',
        workspace_id: odd,
        release: odd,
        failure_codes: [odd],
        more: { a: [1, null] },
      }),
      retry(-2, true),
      reconnect(-3, 'failed', { reason: odd, attempt: 2 }),
      beat(-4, {
        id: 'h',
        agent_id: 'NULL',
        ok: true,
        latency_ms: 0.25,
        queue_depth: 0,
        labels: { [odd]: odd },
        uptime: 7,
      }),
    ];
    await fleet.send(sent);
    expect(await fleet.events()).toEqual(sent);
    expect(await fleet.events({ q: odd, event: 'heartbeat' })).toEqual([sent[3]]);
    expect(await fleet.events({ outcome: 'failed' })).toEqual([sent[2]]);
    expect(await fleet.events({ release: odd })).toEqual([sent[0]]);
    expect(await fleet.events({ agent_id: 'NULL' })).toEqual([sent[3]]);
  });

  test('operations are found by their whole name, timed or not', async () => {
    const sent = [
      operation(-1, 'success', { operation: 'a:b', duration_ms: 5 }),
      operation(-2, 'error', { operation: 'a:b' }),
    ];
    await fleet.send([
      ...sent,
      operation(-3, 'success', { operation: 'b' }),
      operation(-4, 'success', { operation: 'a' }),
    ]);
    expect(await fleet.events({ operation: 'a:b' })).toEqual(sent);
    expect(await fleet.events({ operation: 'b' })).toHaveLength(1);
  });

  test('pages split events of one millisecond without losing any', async () => {
    await fleet.send(Array.from({ length: 9 }, (_, id) => (id % 2 ? beat(-1, { id }) : retry(-1, true, { id }))));
    const ids = [];
    let cursor: string | null | undefined;
    while (cursor !== null) {
      const page = await fleet.eventPage({ limit: '2', ...(cursor && { cursor }) });
      ids.push(...page.events.map(({ id }) => id));
      cursor = page.next_cursor;
    }
    expect(ids.sort().join('')).toBe('012345678');
  });

  const kinds = {
    heartbeat: (fields: object) => beat(-10, { ...fields }),
    retry: (fields: object) => retry(-10, true, { ...fields }),
  };
  for (const [kind, make] of Object.entries(kinds)) {
    test(`a ${kind} sent to four replicas at once counts once`, async () => {
      for (const fields of [{ id: 1 }, { id: 2, time: null }, {}]) {
        const receipts = await Promise.all([1, 2, 3, 4].map(() => fleet.replica()(make(fields))));
        expect(receipts.map(({ accepted }) => accepted).sort()).toEqual([0, 0, 0, 1]);
      }
      expect(await fleet.events()).toHaveLength(3);
    });

    test.each([
      [0, -60],
      [-60, 0],
      [-60, -90],
    ])(`a ${kind} sent at %i and again at %i by its clock counts once`, async (first, second) => {
      const events = [make({ id: 1, time: at(-100) })];
      expect(await fleet.send({ sent_at: at(first), events })).toMatchObject({ accepted: 1 });
      expect(await fleet.send({ sent_at: at(second), events })).toMatchObject({ accepted: 0, duplicates: 1 });
    });

    test(`a ${kind}’s id alone is remembered for a day, and with neither id nor time it is always new`, async () => {
      const both = [make({ id: 1, time: null }), make({ time: null })];
      await fleet.send(both);
      await fleet.runUntil(86_399);
      expect(await fleet.send(both)).toMatchObject({ accepted: 1, duplicates: 1 });
      await fleet.runUntil(86_401);
      expect(await fleet.send(both)).toMatchObject({ accepted: 2 });
    });

    test(`two identical ${kind} events are two, in any order of keys`, async () => {
      expect(await fleet.send([make({ a: 1, b: 2 }), make({ a: 1, b: 2 })])).toMatchObject({ accepted: 2 });
      expect(await fleet.send([1, 2, 3].map(() => make({ b: 2, a: 1 })))).toMatchObject({ accepted: 1, duplicates: 2 });
    });
  }

  test('one id is new again under another time, agent or instance', async () => {
    const others = [{}, { time: at(-2) }, { agent_id: 'other' }, { instance_id: 'b' }, { workspace_id: 'w2' }];
    expect(await fleet.send(others.map((fields) => beat(-1, { id: 1, ...fields })))).toMatchObject({ accepted: 5 });
  });

  test('requests that wait together share a commit', async () => {
    await Promise.all(Array.from({ length: 30 }, (_, id) => fleet.send(retry(-1, true, { id }))));
    const result = await context.db.execute(sql`select distinct xmin::text from events where env = ${fleet.env}`);
    expect(result.rows ?? result).toHaveLength(1);
  });

  test('an event that the database refuses is rejected, and costs no other', async () => {
    fleet.log.level = 'silent';
    await fleet.send(retry(-1, true));
    await context.db.execute(sql`alter table rollups add constraint no_poison check (release <> 'poison')`);
    const mixed = [-1, -2, -3, -4, -5].map((time) => retry(time, true, time % 2 ? {} : { release: 'poison' }));
    const rejected = [1, 3].map((index) => ({ index, code: 'invalid_field' }));
    expect(await Promise.all([fleet.send(mixed), fleet.send(retry(-9, true))])).toMatchObject([
      { accepted: 2, duplicates: 1, rejected },
      { accepted: 1 },
    ]);
    expect(await fleet.events()).toHaveLength(4);
  });

  test('a large request lets a heartbeat pass it', async () => {
    const finished: string[] = [];
    const large = fleet
      .send(Array.from({ length: 5000 }, (_, id) => retry(-1, true, { id })))
      .then(() => finished.push('large'));
    await expect.poll(fleet.commits, { interval: 1, timeout: 20_000 }).toBeGreaterThan(0);
    await fleet.send(beat(0)).then(() => finished.push('heartbeat'));
    await large;
    expect(finished).toEqual(['heartbeat', 'large']);
  });
});
