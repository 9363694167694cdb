import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Database, openDatabase } from '@/db/open';
import { MINUTE } from '@/lib/core/time';
import { createScraper } from '@/lib/server/metrics/scrape';
import { freshPlace, scratchFolder } from '@/tests/support/databases';
import { beat, T0 } from '@/tests/support/fleet';
import { useWorld } from '@/tests/web/route-world';
import { example, hasPromtool, promtool, valuesOf } from './promtool';

const withPromtool = test.skipIf(!hasPromtool());
const MANUAL = readFileSync(join(import.meta.dirname, '../../../docs/operate/monitoring.md'), 'utf8');
const FLEET = /^rollcall_(agents|open_incidents|outbox|observing|group|owner|window)/m;

describe('/metrics', () => {
  const context = {};
  let database: Database;
  beforeAll(async () => {
    database = await openDatabase(await freshPlace());
    context.db = database.db;
  });
  afterAll(() => database.close());
  const { callers, api } = useWorld(context);
  const scrape = (headers = callers['read key']) => api().call(headers, 'GET /metrics');
  const read = async (headers?) => (await scrape(headers)).text();
  const newKey = async (env?) => {
    const { id, key } = await api().must('POST /api/v1/keys', { body: { name: 'Prometheus', kind: 'read', env } });
    return { id, headers: { authorization: `Bearer ${key}` } };
  };

  test('agrees with the API on agents, incidents and the outbox', async () => {
    const values = valuesOf(await read());
    const { counts } = await api().must('GET /api/v1/agents');
    expect(counts).toMatchObject({ stuck: 13, online: 12 });
    for (const [state, count] of Object.entries(counts)) {
      expect(values[`agents{env="production",state="${state}"}`]).toBe(count);
    }
    const { channels } = await api().must('GET /api/v1/channels');
    expect(channels[0].pending).toBeGreaterThan(0);
    expect(values).toMatchObject({
      database_up: 1,
      observing: 1,
      'open_incidents{env="production",kind="agents"}': 1,
      'outbox_messages{env="production"}': channels[0].pending,
      'outbox_messages{env="demo"}': 0,
    });
  });

  test('counts what comes in, and gains no series from what senders say', async () => {
    const before = valuesOf(await read());
    const name = 'a"} 1\nrollcall_made_up{b="\\';
    const event = beat(0, { agent_id: name, workspace_id: name, host: name, release: name, labels: { [name]: name } });
    await api().call(callers['ingest key'], 'POST /api/v1/events', { body: [event, { ...event }, { event: name }] });
    await api().call(callers['ingest key'], 'POST /api/v1/events', { body: [event] });
    await api().call({}, 'POST /api/v1/events', { body: event });
    const after = valuesOf(await read());
    expect(Object.keys(after)).toEqual(Object.keys(before));
    const rises = (name, label, values) =>
      values.map((value) => `${name}{${label}="${value}"}`).map((series) => after[series] - before[series]);
    expect(rises('ingest_events_total', 'result', ['accepted', 'duplicate', 'rejected'])).toEqual([2, 1, 1]);
    expect(rises('ingest_requests_total', 'status', [200, 401, 503])).toEqual([2, 1, 0]);
    expect(after.ingest_commits_total).toBeGreaterThan(before.ingest_commits_total);
  });

  test("shows a limited key its own environment's fleet and no other", async () => {
    const envsOf = async (headers) => [...new Set((await read(headers)).match(/(?<=env=")[^"]+/g))];
    expect(await envsOf(callers['read key'])).toEqual(['demo', 'production']);
    for (const env of ['demo', 'empty']) expect(await envsOf((await newKey(env)).headers)).toEqual([env]);
  });

  test('tells of stalled jobs, of not observing, and of how long messages have waited', async () => {
    api().clock.time = T0 + MINUTE;
    const scrape = createScraper({ ...api().runtime, stalledJobs: () => ['observe'] });
    expect(valuesOf((await scrape(new Request('http://127.0.0.1', { headers: api().root }))).body)).toMatchObject({
      observing: 0,
      'job_stalled{name="observe"}': 1,
      'job_stalled{name="retention"}': 0,
      'outbox_oldest_age_seconds{env="production"}': 60,
    });
  });

  withPromtool('passes promtool, and the manual names each figure, and the examples no other', async () => {
    for (const [name, fields] of Object.entries({
      pool: { min_online: 1 },
      job: { schedule: { cron: '0 * * * *' } },
    })) {
      const body = { match: { agent_id: name }, target: 99, owner: 'a"} 1 \\', ...fields };
      await api().must('PUT /api/v1/groups/[id]', { params: { id: name }, body });
    }
    const text = await read();
    expect(promtool(['check', 'metrics'], text)).toBe('');
    expect(text).toMatch(/^process_resident_memory_bytes [1-9]/m);
    const names = (text) => [...new Set(text.match(/\brollcall_\w+/g))].sort();
    // Only the embedded database has the last two.
    expect(names(MANUAL)).toEqual(names(`${text} rollcall_disk_free_bytes rollcall_disk_size_bytes`));
    for (const file of ['rules.yml', 'dashboard.json'])
      expect(names(MANUAL)).toEqual(expect.arrayContaining(names(example(file).replace(/\w+:\w+:\w+/g, ''))));
  });

  test('does not blame the database for a fault of another kind', async () => {
    await context.db.execute(sql`alter table deliveries rename to away`);
    const { status } = await scrape();
    await context.db.execute(sql`alter table away rename to deliveries`);
    expect(status).toBe(500);
  });

  test('answers before Prometheus gives up when the database hangs', async () => {
    let holding: Promise<unknown>;
    const release = await new Promise((locked) => {
      holding = context.db.transaction(async (tx) => {
        await tx.execute(sql`lock table observation`);
        await new Promise(locked);
      });
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const reply = read();
    await vi.advanceTimersByTimeAsync(5000);
    expect(valuesOf(await reply).database_up).toBe(0);
    vi.useRealTimers();
    release();
    await holding;
  });

  test('with the database away says so, leaves out the fleet, and serves only keys that were scraping', async () => {
    const [stranger, revoked] = [await newKey(), await newKey()];
    await scrape(revoked.headers);
    await api().must('DELETE /api/v1/keys/[id]', { params: { id: revoked.id } });
    expect((await scrape(revoked.headers)).status).toBe(401);
    await database.close();

    for (const minutes of [5, 9]) {
      api().clock.time = T0 + minutes * MINUTE;
      const text = await read();
      expect(valuesOf(text)).toMatchObject({ database_up: 0, ingest_queued_events: 0 });
      expect(text).not.toMatch(FLEET);
    }
    expect(valuesOf(await read(api().root)).database_up).toBe(0);
    const refusal = { status: 503, detail: expect.stringContaining('not answering') };
    for (const { headers } of [stranger, revoked]) expect(await (await scrape(headers)).json()).toMatchObject(refusal);
    expect(await (await api().call(api().root, 'GET /api/v1/agents')).json()).toMatchObject(refusal);
    api().clock.time += 6 * MINUTE;
    expect((await scrape()).status).toBe(503);
  });
});

withPromtool("the manual's configuration passes promtool", () => {
  const file = join(scratchFolder(), 'prometheus.yml');
  writeFileSync(file, /```yaml\n(.*?)```/s.exec(MANUAL)[1]);
  expect(promtool(['check', 'config', '--syntax-only', file])).toBe('');
});
