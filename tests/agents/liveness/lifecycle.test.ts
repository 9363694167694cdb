import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { DAY } from '@/lib/core/time';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { receive } from '@/lib/web/receive';
import { openApi } from '@/tests/support/api';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, openFleet, reconnect, refused, T0 } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

describeDb('an agent’s lifecycle', (context) => {
  test('a retired agent is truly last heard, and a new process of it is seen even when it is refused', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send(beat(-9));
    await fleet.retire();
    await fleet.runUntil(20);
    await fleet.send(beat(10, refused));
    expect(await fleet.agent()).toMatchObject({ state: 'retired', last_reported_at: at(10) });
    await fleet.send(reconnect(20, 'gave_up', { instance_id: 'b' }));
    expect(await fleet.agent()).toMatchObject({ state: 'stuck', offline_since: at(20) });
  });

  test('a stall is dated from when it passed the limit, and being online from when it ended', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([...beats(-900, -60), beat(-30, { no_progress_ms: 640_000 })]);
    expect(await fleet.agent()).toMatchObject({ state: 'stalled', since: at(-70), next_step: 'check_work' });
    await fleet.send(beat(0, { no_progress_ms: 5 }));
    expect(await fleet.agent()).toMatchObject({ state: 'online', since: at(0) });
  });

  test('a crash and a stall page, and an unverified agent is in doubt', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([
      beat(0, { agent_id: 'job', stopping: true, exit_code: 137 }),
      beat(0, { agent_id: 'hung', no_progress_ms: 900_000 }),
      beat(0, { reason: 'unverified' }),
    ]);
    await trackIncidents(fleet.db, fleet.now());
    const { incidents } = await listIncidents(fleet.db, fleet.env, incidentsQuery.parse({}));
    expect(incidents).toMatchObject([{ size: 2, plights: { failed: 1, stalled: 1 } }]);
    expect(await fleet.agents()).toMatchObject({ doubts: { unverified: 1 }, agents: [{ exit_code: 137 }, {}, {}] });
    expect(await fleet.events({ outcome: 'failed', event: 'heartbeat' })).toMatchObject([{ agent_id: 'job' }]);
  });

  test('an agent whose key Rollcall refused is not silent until 3 observed intervals later', async () => {
    const fleet = await openFleet(context.db);
    const clock = { time: T0 };
    const key = 'ingest-key-of-the-environment';
    const authorization = `Bearer ${key}`;
    const { runtime } = await openApi(context.db, { ROLLCALL_INGEST_KEY: key }, clock);
    const post = () => {
      const body = new Blob([JSON.stringify(beat(0))]).stream();
      return receive(runtime, eventsFormat, { authorization, contentType: undefined, body });
    };
    const { id } = await runtime.access.identifyKey(authorization);
    await fleet.replica(id)(beat(0, { agent_id: 'refused' }));
    await fleet.send(beat(0, { agent_id: 'dead' }));
    const states = async () =>
      Object.fromEntries((await fleet.agents()).agents.map((one) => [one.agent_id, one.state]));

    await runtime.writeQueue.close();
    clock.time += 60_000;
    expect((await post()).status).toBe(503);
    await runtime.writeQueue.stats.flush();
    await fleet.runUntil(120);
    expect(await states()).toEqual({ refused: 'unknown', dead: 'silent' });
    await fleet.downUntil(1000);
    await fleet.runUntil(1029);
    expect(await states()).toEqual({ refused: 'unknown', dead: 'silent' });
    await fleet.runUntil(1031);
    expect(await states()).toEqual({ refused: 'silent', dead: 'silent' });
  });

  test('stopped agents leave room for new ones, and are forgotten with the last of their history', async () => {
    const fleet = await openFleet(context.db);
    fleet.settings.maxAgents = 2;
    await fleet.send([beat(-9, { agent_id: 'stopped' }), beat(-8, { agent_id: 'stopped', stopping: true })]);
    await fleet.send(beat(-9, { agent_id: 'retired' }));
    await fleet.retire('retired');
    expect(await fleet.send([beat(0), beat(0, { agent_id: 'crashed', stopping: true, exit_code: 1 })])).toMatchObject({
      accepted: 2,
    });

    const left = async (days: number) => {
      await fleet.runUntil((days * DAY) / 1000);
      await applyRetention(fleet.db, { heartbeatDays: 1, eventDays: 1, historyDays: 10 }, fleet.now());
      return (await fleet.agents()).agents.map(({ agent_id }) => agent_id);
    };
    expect(await left(5)).toHaveLength(4);
    expect(await left(12)).toEqual(['crashed', 'scout']);
    expect(await rows(fleet.db, sql`select from checkpoints where agent not in (select id from agents)`)).toEqual([]);
  });
});
