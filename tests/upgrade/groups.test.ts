import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { readMigrations } from '@/db/migrate';
import { unobservedWithin } from '@/lib/agents/liveness/observed';
import { sum } from '@/lib/core/collections';
import { openApi } from '@/tests/support/api';
import { defaultDriver, describeOnBoth } from '@/tests/support/databases';
import { at, beat, beats, openFleet, reconnect, refused } from '@/tests/support/fleet';
import { FIXTURES, openWith } from './fixtures';

test.each(FIXTURES)(
  'a group applies to the agents of $name, and removing it restores their history',
  async ({ backup, recording }) => {
    const database = await openWith(defaultDriver(), backup, readMigrations());
    onTestFinished(() => database.close());
    const { must } = await openApi(database.db, recording.settings, { time: recording.before[0].time });
    const read = async () => ({
      agents: (await must('GET /api/v1/agents')).agents,
      outages: (await must('GET /api/v1/outages', { query: { from: '0' } })).outages,
    });
    const before = await read();
    const { as_of, unobserved, totals } = await must('GET /api/v1/availability', {
      query: { from: '2026-01-01T00:00:00Z' },
    });
    const gaps = unobserved.map(({ from, to }) => ({ from: Date.parse(from), to: Date.parse(to) }));
    const lengths = before.outages.map(({ started_at, ended_at }) => {
      const [from, to] = [Date.parse(started_at), Date.parse(ended_at ?? as_of)];
      return to - from - unobservedWithin(gaps, from, to);
    });
    expect(totals.down_ms).toBe(sum(lengths, Number));
    expect(totals.expected_ms).toBeGreaterThan(totals.down_ms);
    const params = { id: 'laptops' };
    await must('PUT /api/v1/groups/[id]', { params, body: { match: {}, may_sleep: true } });

    const after = await read();
    const ofSilent = ({ agent_id }) => agent_id === 'silent';
    expect([before.outages.filter(ofSilent).length, after.outages.filter(ofSilent).length]).toEqual([1, 0]);
    expect(after.agents.find(ofSilent)).toMatchObject({ state: 'away', group: 'laptops' });
    expect(after.outages.filter(({ gave_up }) => gave_up)).toEqual(before.outages.filter(({ gave_up }) => gave_up));
    await must('DELETE /api/v1/groups/[id]', { params });
    expect(await read()).toEqual(before);
  },
);

describeOnBoth('outages that were stored without their silences', (context) => {
  test('lose the silence that they began with, and no failure', async () => {
    const fleet = await openFleet(context.db);
    await fleet.send([
      ...[...beats(-9000, -8940), reconnect(-8000, 'success'), beat(-7970)],
      ...[...beats(-7940, -7910, refused), beat(-7880)],
      ...[reconnect(-6000, 'failed', { http_status: 401 }), reconnect(-5990, 'success'), beat(0)],
    ]);
    const before = await fleet.outages();
    await fleet.db.execute(sql`delete from raw_outages`);
    const statements = readMigrations().flatMap((migration) => migration.sql);
    await fleet.db.execute(sql.raw(statements.find((text) => text.includes('INSERT INTO raw_outages'))));

    await fleet.group({ may_sleep: true });
    expect(await fleet.outages()).toMatchObject([
      { started_at: at(-6000), ended_at: at(-5990), ending: 'recovered', attempts: 2, first_http_status: 401 },
      { started_at: at(-7940), ended_at: at(-7880) },
    ]);
    await fleet.ungroup();
    expect(await fleet.outages()).toEqual(before);
  });
});
