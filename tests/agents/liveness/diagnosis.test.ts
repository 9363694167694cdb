import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dropPartitions } from '@/db/partitions';
import { countCause, statusOf } from '@/lib/agents/liveness/causes';
import { readAgent } from '@/lib/agents/liveness/read-agent';
import { readTimeline } from '@/lib/agents/liveness/read-timeline';
import { readIncident } from '@/lib/alerting/incidents/read-incident';
import { readIncidents } from '@/lib/alerting/incidents/read-incidents';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { sum } from '@/lib/core/collections';
import { DAY, floorTo } from '@/lib/core/time';
import { describeDb } from '@/tests/support/databases';
import { at, beat, beats, openFleet, reconnect, refused, T0 } from '@/tests/support/fleet';

const withRequestId = (event) => ({ ...event, reason: `Refused (request ${randomUUID()})` });

test('however many causes there are, the list stays short and no failure is lost from its status', () => {
  const cause = (statuses) => fc.record({ reason: fc.stringMatching(/^[a-z ]{1,6}$/), status: statuses });
  const check = (statuses, verify) =>
    fc.assert(
      fc.property(fc.array(cause(statuses), { size: 'medium' }), (causes) => {
        const counted = causes.reduce(countCause, []);
        expect(counted.length).toBeLessThanOrEqual(8);
        expect(sum(counted, ({ count }) => count)).toBe(causes.length);
        verify?.(causes, counted);
      }),
      { seed: 1, numRuns: 50 },
    );
  check(fc.integer({ min: 400, max: 599 }));
  check(fc.constantFrom(401, 403, 503, undefined), (causes, counted) =>
    expect(sum(counted, (one) => (statusOf(one) === 403 ? one.count : 0))).toBe(
      causes.filter(({ status }) => status === 403).length,
    ),
  );
});

describeDb('the diagnosis of an agent', (context) => {
  async function open() {
    const fleet = await openFleet(context.db);
    const name = { env: fleet.env, workspace_id: 'ws', agent_id: 'scout' };
    return {
      ...fleet,
      detail: () => readAgent(context.db, name, fleet.now()),
      timeline: async () => (await readTimeline(context.db, name, undefined, fleet.now())).entries,
    };
  }

  test.each([
    [{ http_status: 401 }, { reason: 'ECONNREFUSED' }, 'check_retries'],
    [{ reason: 'ECONNREFUSED' }, { http_status: 401 }, 'replace_token'],
  ])('%j, then %j, stay two causes', async (first, then, next_step) => {
    const fleet = await open();
    await fleet.send([beat(-1830), beat(-1800, { ok: false, ...first }), ...beats(-1770, 0, { ok: false, ...then })]);
    expect(await fleet.agent()).toMatchObject({ reason: null, http_status: null, ...then, next_step });
    expect(await fleet.outages()).toMatchObject([
      {
        ...{ first_reason: first.reason ?? null, first_http_status: first.http_status ?? null },
        ...{ last_reason: then.reason ?? null, last_http_status: then.http_status ?? null },
      },
    ]);
  });

  test('a failure that names no cause keeps the one before it', async () => {
    const fleet = await open();
    await fleet.send([reconnect(-5, 'failed', { http_status: 401 }), reconnect(0, 'gave_up')]);
    expect(await fleet.agent()).toMatchObject({ http_status: 401 });
  });

  test('a request id in each reason splits neither the evidence nor the timeline', async () => {
    const fleet = await open();
    const failures = [...beats(-1800, -1530, refused), ...beats(-1500, 0, { ok: false, http_status: 403 })];
    await fleet.send(failures.map(withRequestId));
    const counts = [
      { http_status: 403, count: 51, reason: 'Refused (request …)' },
      { http_status: 503, count: 10, reason: 'Refused (request …)' },
    ];
    expect((await fleet.detail()).causes).toMatchObject(counts);
    expect(await fleet.timeline()).toMatchObject(counts);
  });

  test('each duration is that of its own state', async () => {
    const fleet = await open();
    await fleet.send([beat(-10_830), ...beats(-10_800, -480, refused)]);
    expect(await fleet.agent()).toMatchObject({ state: 'silent', since: at(-450), offline_since: at(-10_800) });
    await fleet.send(beats(-30, 0, refused));
    expect(await fleet.agent()).toMatchObject({ state: 'stuck', since: at(-30), offline_since: at(-10_800) });
    await fleet.downUntil(600);
    expect(await fleet.agent()).toMatchObject({ state: 'unknown', since: at(30), offline_since: at(-10_800) });
  });

  test('the timeline tells Rollcall’s downtime from the agent’s silence', async () => {
    const fleet = await open();
    await fleet.send(beat(0));
    await fleet.downUntil(600);
    await fleet.send(beat(600));
    await fleet.downUntil(900);
    await fleet.runUntil(1100);
    await fleet.send(beat(1100));
    expect(await fleet.timeline()).toMatchObject([
      { silence_before_ms: 200_000, unobserved_before_ms: 300_000 },
      { silence_before_ms: null, unobserved_before_ms: 600_000 },
      { silence_before_ms: null, unobserved_before_ms: null },
    ]);
  });

  test('an outage from before the range can be listed, and leads to events for as long as any is kept', async () => {
    const fleet = await open();
    const last = -3 * 86_400;
    await fleet.send(beat(last, { interval_ms: 3_600_000 }));
    expect(await fleet.outages({ ending: 'open' })).toEqual([]);
    const stillOpen = () => fleet.outages({ ending: 'open', include_earlier: 'true' });
    const [{ events_from }] = await stillOpen();
    expect(await fleet.events({ agent_id: 'scout', from: events_from })).toMatchObject([{ time: at(last) }]);
    await dropPartitions(context.db, 'signals', floorTo(T0 - 2 * DAY, DAY));
    expect(await stillOpen()).toMatchObject([{ events_from: null }]);
  });

  test('an incident gives its agents the next steps that their own pages give', async () => {
    const fleet = await open();
    const failing = (agent_id, fields) => beats(-150, 0, { ok: false, agent_id, ...fields });
    const quiet = Array.from({ length: 7 }, (_, n) => failing(`quiet-${n}`, { http_status: 503 }));
    await fleet.send([
      ...quiet.flat().map(withRequestId),
      ...failing('expired', { http_status: 401 }),
      reconnect(0, 'failed', { agent_id: 'expired', http_status: 401 }),
      reconnect(0, 'gave_up', { agent_id: 'replaced', http_status: 401, reason: 'session_revoked' }),
      reconnect(0, 'gave_up', { agent_id: 'tired', http_status: 429 }),
    ]);
    await trackIncidents(context.db, T0);
    const [{ id, summary }] = await readIncidents(context.db, sql`where env = ${fleet.env}`);
    const { next_steps, latest_reasons } = await readIncident(context.db, fleet.env, id, T0);
    expect(next_steps).toEqual([
      { next_step: 'find_successor', count: 1 },
      { next_step: 'replace_token', count: 1 },
      { next_step: 'restart_gave_up', count: 1 },
      { next_step: 'fix_workspace', count: 7 },
    ]);
    for (const { next_step, count } of next_steps) {
      const { agents } = await fleet.agents({ incident: String(id), next_step });
      expect(agents.map((agent) => agent.next_step)).toEqual(Array(count).fill(next_step));
    }
    expect(latest_reasons[0]).toMatchObject({ http_status: 503, count: 7 });
    expect(summary).toContain('2 gave up, 7 with no retry reported, 1 retrying. Most common reason: HTTP 503.');
  });
});
