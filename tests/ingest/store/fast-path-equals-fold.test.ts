import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecord } from '@/lib/agents/liveness/agent-record';
import { catchUp } from '@/lib/agents/liveness/fast-path';
import { restoreAgents, retireAgents } from '@/lib/agents/liveness/retire-agents';
import { describeDb } from '@/tests/support/databases';
import { beat, beats, openFleet, reconnect, refused } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

// Each random history is sent twice: by one agent that may take the fast path, and by one that is kept off it.
// The histories of a scenario share its clock and its requests, which is what makes hundreds of them quick.

const HEARTBEATS = {
  plain: {},
  failed: refused,
  stop: { stopping: true },
  crash: { stopping: true, exit_code: 1 },
  unverified: { reason: 'unverified' },
  pause: { no_progress_ms: 70_000 },
  stall: { no_progress_ms: 700_000 },
  otherInstance: { instance_id: 'b' },
  generation: { generation: 2 },
  earlierGeneration: { generation: 1 },
  release: { release: '2' },
  labels: { labels: { a: 'b' } },
  interval: { interval_ms: 10_000 },
  latency: { latency_ms: 12 },
  untimed: { time: null },
  resent: { id: 'same', time: null },
};
const CHANGES = [...Object.keys(HEARTBEATS), 'success', 'gave_up', 'retire', 'restore', 'nothing'];
const MIDNIGHT = 12 * 3600;

const SCENARIOS = [
  { name: 'eventful', seed: 1, histories: 150, steps: 16, start: 0, calm: 2, waits: [1, 30, 30, 30, 89, 200] },
  { name: 'over midnight', seed: 2, histories: 100, steps: 12, start: MIDNIGHT - 150, calm: 4, waits: [10, 30, 45] },
  { name: 'with blips', seed: 4, histories: 20, steps: 30, start: 0, calm: 3, waits: [30], changes: ['failed'] },
  {
    name: 'in a pool',
    seed: 5,
    histories: 40,
    steps: 12,
    start: 0,
    calm: 3,
    waits: [30, 30, 200],
    group: { min_online: 1, stall_after_s: 5, retire_after_s: 150 },
  },
  {
    name: 'on a schedule',
    seed: 6,
    histories: 40,
    steps: 12,
    start: 0,
    calm: 3,
    waits: [30, 30, 200],
    group: { schedule: { cron: '*/2 * * * *', max_run_s: 200 }, grace_s: 0, match: { labels: { a: 'b' } } },
  },
  { name: 'past a checkpoint', seed: 3, histories: 15, steps: 16, start: 0, calm: 12, waits: [10, 30], backlog: 92 },
];

function sample({ seed, histories, steps, calm, waits, changes = CHANGES }) {
  const mostly = (usual, others) =>
    fc.oneof({ weight: calm, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) });
  const move = fc.record({ kind: mostly('plain', changes), late: mostly(0, [0, 5, 70, -3]) });
  const step = fc.record({
    wait: fc.constantFrom(...waits),
    passing: mostly('runUntil', ['runUntil', 'downUntil', 'jumpTo']),
    moves: fc.array(move, { minLength: histories, maxLength: histories }),
  });
  return fc.sample(step, { seed, numRuns: steps, unbiased: true });
}

function eventOf(kind, time, fields) {
  if (kind in HEARTBEATS) return beat(time, { ...fields, ...HEARTBEATS[kind] });
  return kind === 'success' || kind === 'gave_up' ? reconnect(time, kind, fields) : [];
}

/** All that is stored of each agent of a workspace, less its row id and the digests that hold the workspace's name. */
async function stored({ db, env }, workspace) {
  const own = (table, order) => sql`(select jsonb_agg(to_jsonb(t) - 'agent' - 'workspace_id' - 'digest' - 'profile'
    order by ${sql.raw(order)}) from ${sql.raw(table)} t where agent = a.id)`;
  const found = await rows(
    db,
    sql`select to_jsonb(a) - 'id' - 'workspace_id' - 'fast_path_profile' as agent, (record::jsonb - 'profile')::text as record,
          ${own('outages', 'started_at')} as outages, ${own('raw_outages', 'started_at')} as raw,
          ${own('release_intervals', 'started_at')} as intervals,
          ${own('signals', 'time, rest')} as signals, ${own('checkpoints', 'through')} as checkpoints
        from agents a left join agent_records on agent = id where env = ${env} and workspace_id = ${workspace} order by agent_id`,
  );
  return found.map(({ agent, record, checkpoints, ...history }) => ({
    ...history,
    // The fold drops a flag that has run out, and a read ignores it.
    agent: { ...agent, flags: undefined },
    record: readRecord({ ...agent, record }),
    checkpoints: checkpoints?.map(({ through, agent_state }) =>
      catchUp(JSON.parse(agent_state), through, { unsaved: 0 }),
    ),
  }));
}

describeDb('the fast path leaves just what the fold does', (context) => {
  test.each(SCENARIOS)('in $histories histories, $name', async (scenario) => {
    const fleet = await openFleet(context.db);
    const { db, env } = fleet;
    let clock = scenario.start;
    let tookFastPath = 0;
    if (scenario.group) await fleet.group({ match: {}, ...scenario.group });
    for (const workspace_id of ['fast', 'fold']) {
      const names = Array.from({ length: scenario.histories }, (_, n) => ({ workspace_id, agent_id: `agent-${n}` }));
      await fleet.send(names.flatMap((name) => beats(-30 * (scenario.backlog ?? 0), -30, name)));
    }
    for (const [id, { wait, passing, moves }] of sample(scenario).entries()) {
      // A fraction apart, so that no two signals of an agent tie: their digests would then decide the order.
      clock += wait + 0.01 * (1 + (id % 7));
      await fleet[passing](clock);
      await db.execute(sql`update agents set fast_path_profile = null where env = ${env} and workspace_id = 'fold'`);
      for (const workspace_id of ['fast', 'fold']) {
        const own = moves.map((move, n) => ({ ...move, name: { workspace_id, agent_id: `agent-${n}` } }));
        const whose = (wanted) => own.flatMap(({ kind, name }) => (kind === wanted ? { env, ...name } : []));
        await fleet.send(
          own.flatMap(({ kind, late, name }) =>
            eventOf(kind, clock - late, { ...name, id, no_progress_ms: id * 1000 }),
          ),
        );
        await retireAgents(db, whose('retire'), fleet.now());
        await restoreAgents(db, whose('restore'), fleet.now());
      }
      const [fast, fold] = await Promise.all(
        ['fast', 'fold'].map(async (workspace_id) => (await fleet.agents({ workspace_id, limit: '1000' })).agents),
      );
      expect(fast.map((agent) => ({ ...agent, workspace_id: 'fold' }))).toEqual(fold);
      const [{ count }] = await rows(
        db,
        sql`select count(*) from agents join agent_records on agent = id
          where env = ${env} and last_signal_at > (record::json #>> '{agentState,through}')::bigint`,
      );
      tookFastPath += count;
    }
    expect(await stored(fleet, 'fast')).toEqual(await stored(fleet, 'fold'));
    expect(tookFastPath).toBeGreaterThan(scenario.histories * 2);
  });
});
