import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunks } from '@/lib/core/collections';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet, operation, reconnect, retry } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);

const step = fc.record({
  wait: fc.constantFrom(0, 0, 1, 10, 30, 30, 30, 91, 400, 30_000),
  kind: fc.constantFrom(
    'ok',
    'ok',
    'ok',
    'failed',
    'failed',
    'stop',
    'crash',
    'success',
    'retry',
    'gave_up',
    'open',
    'operation',
  ),
  fields: fc.record({
    agent_id: fc.constantFrom('x', 'y'),
    instance_id: fc.constantFrom('a', 'a', 'b', 'c', undefined),
    generation: maybe(1, 2, 3),
    interval_ms: maybe(undefined, 10_000, 60_000),
    host: maybe('h1', 'h2'),
    release: maybe('r1', 'r2'),
    reason: maybe('one', 'two', 'unverified'),
    no_progress_ms: maybe(5, 70_000, 700_000),
  }),
});

/** Built backwards from now, so that it ends in the present; the long run of heartbeats crosses checkpoints. */
const history = fc.array(step, { minLength: 5, maxLength: 50, size: 'max' }).map((steps) => {
  let time = 0;
  const events = steps.map(({ wait, kind, fields }, id) => {
    time = Math.max(time - wait, -500_000);
    const all = { ...fields, id };
    if (kind === 'open') return retry(time, id % 2 === 0, all);
    if (kind === 'operation') return operation(time, id % 2 ? 'success' : 'error', all);
    if (['success', 'retry', 'gave_up'].includes(kind)) return reconnect(time, kind === 'retry' ? 'failed' : kind, all);
    return beat(time, {
      ...all,
      ok: kind !== 'failed',
      stopping: kind === 'stop' || kind === 'crash',
      exit_code: Number(kind === 'crash'),
    });
  });
  return [...events, ...beats(-7000, -400, { agent_id: 'x' })].sort((p, q) => p.time.localeCompare(q.time));
});

const GROUPS = [
  {},
  { may_sleep: true },
  { min_online: 1, stall_after_s: 60 },
  { retire_after_s: 300 },
  { expect: ['x', 'z'], grace_s: 20 },
  { may_sleep: true, match: { host: 'h1' } },
  { schedule: { cron: '*/20 * * * *', max_run_s: 60 } },
];

const delivery = history.chain((events) =>
  fc.record({
    events: fc.constant(events),
    shuffled: fc.shuffledSubarray(events, { minLength: events.length }),
    resent: fc.shuffledSubarray(events),
    group: fc.constantFrom(...GROUPS),
    savedAt: fc.nat(2),
    size: fc.integer({ min: 20, max: 90 }),
  }),
);

const byName = <T extends { agent_id: string }>(list: T[]) =>
  list.toSorted((p, q) => p.agent_id.localeCompare(q.agent_id));

async function picture(fleet: Fleet) {
  const range = { from: at(-600_000), limit: '1000' };
  return {
    agents: byName((await fleet.agents({ history: 'true' })).agents),
    outages: byName(await fleet.outages(range)),
    releaseIntervals: await rows(
      fleet.db,
      sql`select agent_id, started_at, ended_at, s.release from release_intervals s join agents a on a.id = s.agent where a.env = ${fleet.env} order by 1, 2`,
    ),
    groups: await fleet.groups(),
    figures: await fleet.recovery(range),
    availability: await fleet.availability({ from: at(-20_000), group: 'team' }),
  };
}

describeDb('order of arrival', (context) => {
  test('shuffling, splitting and resending a history, and saving its group at any point, gives the same agents, outages and figures', async () => {
    let outagesSeen = 0;
    await fc.assert(
      fc.asyncProperty(delivery, async ({ events, shuffled, resent, size, group, savedAt }) => {
        const [clean, messy] = [await openFleet(context.db), await openFleet(context.db)];
        // Identities differ between environments, and they break the last ties, so none may be left.
        const key = (event: Record<string, unknown>) =>
          [event.time, event.agent_id, event.instance_id, event.generation].join();
        const kept = new Set(new Map(events.map((event) => [key(event), event])).values());
        await clean.group(group);
        await clean.send([...kept]);

        let accepted = 0;
        const replicas = [messy.send, messy.replica()];
        const batches = chunks(
          [...resent.slice(0, 30), ...shuffled, ...resent.slice(30, 60)].filter((event) => kept.has(event)),
          size,
        );
        await messy.group(GROUPS[savedAt]);
        const pairs = chunks(batches, 2);
        for (const pair of pairs) {
          const saving = pair === pairs.at(-1 - (savedAt % pairs.length)) && messy.group(group);
          const receipts = await Promise.all(pair.map((batch, n) => replicas[n]([...new Set(batch)])));
          await saving;
          if (pair !== pairs.at(-1) || savedAt > 0) await messy.rollUp();
          for (const receipt of receipts) accepted += receipt.accepted;
        }

        await messy.applyGroups();
        expect(accepted).toBe(kept.size);
        const expected = await picture(clean);
        expect(await picture(messy)).toEqual(expected);
        outagesSeen += expected.outages.length;
      }),
      { seed: 20_260_310, numRuns: 24, endOnFailure: true },
    );
    expect(outagesSeen).toBeGreaterThan(50);
  }, 120_000);

  test('signals at one time give the same verdict whichever comes first', async () => {
    const [one, two] = [
      reconnect(-5, 'failed', { id: 1, reason: 'one' }),
      reconnect(-5, 'failed', { id: 2, reason: 'two' }),
    ];
    const fleet = await openFleet(context.db);
    const reasons = new Set();
    for (const order of [
      [one, two],
      [two, one],
    ]) {
      for (const event of order) await fleet.send(event);
      reasons.add((await fleet.agent()).reason);
      await context.db.execute(`delete from agents where env = '${fleet.env}'`);
    }
    expect(reasons.size).toBe(1);
  });
});
