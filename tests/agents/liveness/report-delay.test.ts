import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { readNextSteps } from '@/lib/agents/liveness/read-next-steps';
import { describeDb, describeOnBoth } from '@/tests/support/databases';
import { at, beat, beats, type Fleet, openFleet } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';

async function sendLate(fleet: Fleet, arrivals: number[], delay: number, fields = {}) {
  for (const seconds of arrivals) {
    await fleet.runUntil(seconds);
    await fleet.send(beat(seconds - delay, fields));
  }
  return fleet.agent();
}

describeOnBoth('the report delay', (context) => {
  test('is that of the latest signal, on the fast path too, and after sent_at', async () => {
    const fleet = await openFleet(context.db);
    const record = () =>
      rows(fleet.db, sql`select record from agents join agent_records on agent = id where env = ${fleet.env}`);
    expect((await sendLate(fleet, [10, 40], 4)).report_delay_ms).toBe(4000);
    const folded = await record();
    expect((await sendLate(fleet, [70], 7)).report_delay_ms).toBe(7000);
    expect(await record()).toEqual(folded);

    await fleet.send(beat(20));
    expect((await fleet.agent()).report_delay_ms).toBe(7000);
    await fleet.runUntil(100);
    await fleet.send({ sent_at: at(-500), events: [beat(-502)] });
    expect((await fleet.agent()).report_delay_ms).toBe(2000);
    expect((await sendLate(fleet, [130], 0, { time: null })).report_delay_ms).toBe(0);
  });

  test('is explained, with no restart, for as long as late reports keep arriving', async () => {
    const fleet = await openFleet(context.db);
    expect(await sendLate(fleet, [0, 30], 600)).toMatchObject({ state: 'silent', reports_late: false });
    expect(await sendLate(fleet, [60], 600)).toMatchObject({ reports_late: true, next_step: 'fix_delay' });
    await fleet.send(beat(60, { agent_id: 'prompt', service: 'other' }));
    expect(await fleet.senders()).toMatchObject([
      { late_reports: { delay_ms: 600_000, agent_count: 1, agents: [{ workspace_id: 'ws', agent_id: 'scout' }] } },
      { late_reports: null },
    ]);
    expect(await readNextSteps(fleet.db, sql`env = ${fleet.env}`, fleet.now())).toMatchObject([{ step: 'fix_delay' }]);

    await fleet.runUntil(151);
    expect(await fleet.agent()).toMatchObject({ agent_id: 'scout', reports_late: false, next_step: 'check_process' });
    expect((await fleet.senders()).map(({ late_reports }) => late_reports)).toEqual([null, null]);
  });
});

describeDb('late reports', (context) => {
  test('hold between the batches of a slow pipeline, and end with a prompt one', async () => {
    const fleet = await openFleet(context.db);
    await sendLate(fleet, [0, 300], 120);
    await fleet.runUntil(599);
    expect((await fleet.agent()).reports_late).toBe(true);
    expect(await sendLate(fleet, [600], 1)).toMatchObject({ state: 'online', reports_late: false });
  });

  test('are more than three of the agent’s own intervals late', async () => {
    expect((await sendLate(await openFleet(context.db), [0, 30, 60], 90)).reports_late).toBe(false);
    const slow = await sendLate(await openFleet(context.db), [0, 300, 600], 600, { interval_ms: 300_000 });
    expect(slow.reports_late).toBe(false);
  });

  test('are not a backlog that catches up, two accidents, or a crash', async () => {
    const fleet = await openFleet(context.db);
    for (const step of [0, 1, 2, 3]) {
      await fleet.runUntil(step * 30);
      await fleet.send(beats(-9000 + step * 900, -8130 + step * 900));
    }
    expect((await fleet.agent()).reports_late).toBe(false);
    expect((await sendLate(fleet, [3600, 7200], 600)).reports_late).toBe(false);
    expect((await sendLate(fleet, [7230, 7260], 600)).reports_late).toBe(true);
    expect((await sendLate(fleet, [7290], 600, { stopping: true, exit_code: 1 })).next_step).toBe('fix_crash');
  });
});
