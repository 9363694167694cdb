import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { lockOrCreateAgents } from '@/lib/agents/liveness/agent-record';
import { createBudget } from '@/lib/ingest/queue/budget';
import { describeDb } from '@/tests/support/databases';
import { beat, openFleet, retry } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

test('a full budget refuses the key that filled it, and no other', () => {
  const budget = createBudget(100);
  const [flood, calm] = [budget.open('flood'), budget.open('calm')];
  expect([flood.take(100), flood.take(1), calm.take(49), calm.take(1), calm.take(1)]).toEqual([
    true,
    false,
    true,
    true,
    false,
  ]);
  flood.release();
  expect([budget.held(), flood.take(1)]).toEqual([50, true]);
});

test('many keys together get no more than twice a budget', () => {
  const budget = createBudget(100);
  for (let key = 0; key < 1000; key++) budget.open(String(key)).take(1);
  expect(budget.held()).toBe(200);
});

describeDb('a flood of new agent ids', (context) => {
  const flood = (from: number, count: number) =>
    Array.from({ length: count }, (_, n) => beat(-1, { agent_id: `a${from + n}` }));

  test('stops at the limit, and costs neither known agents, other events nor other environments', async () => {
    const fleet = await openFleet(context.db);
    const other = await openFleet(context.db);
    fleet.settings.maxAgents = other.settings.maxAgents = 5;
    await fleet.send(beat(-9));
    const receipt = await fleet.send([
      ...flood(0, 6),
      { event: 'nonsense' },
      ...flood(5, 1),
      beat(-1),
      retry(-1, true),
    ]);
    expect(receipt).toMatchObject({ accepted: 6, duplicates: 0 });
    expect(receipt.rejected.map(({ index, code, field }) => `${index} ${code} ${field}`)).toEqual([
      '4 too_large agent_id',
      '5 too_large agent_id',
      '6 unknown_event event',
      '7 too_large agent_id',
    ]);
    expect(receipt.rejected[0].message).toMatch(/limit of 5 agents.*ROLLCALL_MAX_AGENTS/);
    expect((await fleet.agents()).total).toBe(5);
    expect(await fleet.senders()).toMatchObject([{ volume: { accepted: 7, rejected: 4 } }]);
    expect(await other.send(flood(0, 5))).toMatchObject({ accepted: 5 });

    await fleet.retire('a0');
    expect(await fleet.send(flood(10, 2))).toMatchObject({ accepted: 1, rejected: [{ index: 1 }] });
  });

  test('fills the limit exactly when replicas add agents at once, some of them the same', async () => {
    const db = await context.open();
    const names = (from: number) =>
      Array.from({ length: 20 }, (_, n) => ({ env: 'production', workspace_id: 'w', agent_id: `a${from + n}` }));
    const found = await Promise.all(
      [0, 10, 20, 30, 40, 50].map((from) =>
        db.transaction(async (tx) => {
          const agents = await lockOrCreateAgents(tx, names(from), 45, 0);
          // Stands for the rest of the commit, during which no other sees the new rows.
          await tx.execute(sql`select pg_sleep(0.02)`);
          return [...agents.keys()];
        }),
      ),
    );
    expect(new Set(found.flat()).size).toBe(45);
    expect([...(await rows(db, sql`select count(*) from agents`))]).toEqual([{ count: 45 }]);
  });
});
