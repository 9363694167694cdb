import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ne } from 'drizzle-orm';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { needs } from '@/db/schema/failures';
import { members } from '@/db/schema/incidents';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { readSettings } from '@/lib/core/settings';
import { DAY, iso } from '@/lib/core/time';
import { readTarget } from '@/lib/ingest/import/command';
import { runImport } from '@/lib/ingest/import/run-import';
import { describeDb, scratchFolder } from '@/tests/support/databases';
import { type InProcessServer, startInProcess } from '@/tests/support/in-process';
import { reservePort } from '@/tests/support/ports';
import { beat, json, ndjson, opened, record, T } from './samples';

/** A file with no content is named but not written. Waits pass at once, on a moved clock. */
async function run(
  files: Record<string, string | Buffer | null>,
  url: string,
  key = 'key',
  stop = new AbortController(),
) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) if (content !== null) writeFileSync(join(folder, name), content);
  const seen = { out: '', err: '', waits: [] as number[] };
  const code = await runImport({
    files: Object.keys(files),
    folder,
    target: { url, key },
    clock: { now: () => seen.waits.reduce((a, b) => a + b, Date.now()), sleep: async (ms) => seen.waits.push(ms) },
    stdout: { write: (text) => (seen.out += text) },
    stderr: { write: (text) => (seen.err += text) },
    interrupt: stop.signal,
  });
  return { code, ...seen };
}

/** Accepts every batch for which `answer` returns nothing. */
async function mock(answer: (count: number, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) => {
    const { length } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (!answer(length, response)) response.end(json({ accepted: length, duplicates: 0, ignored: 0, rejected: [] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const many = (count: number) => ndjson(...Array.from({ length: count }, (_, n) => beat(n)));

describeDb('an import', (context) => {
  let server: InProcessServer;
  beforeAll(async () => {
    server = await startInProcess(context.db);
  });
  afterAll(() => server.stop());
  const send = (files: Record<string, string | Buffer>) => run(files, server.url, server.key);

  it('changes nothing the second time, even from a renamed and gzipped copy', async () => {
    const text = ndjson(beat(1), beat(1), record(opened(), 'hi'));
    expect(await send({ a: text })).toMatchObject({ code: 0, out: '3 accepted, 0 duplicate, 1 ignored, 0 rejected\n' });
    const stored = await server.events();
    expect(stored).toHaveLength(3);
    expect((await send({ b: gzipSync(text) })).out).toBe('0 accepted, 3 duplicate, 1 ignored, 0 rejected\n');
    expect(await server.events()).toEqual(stored);
  });

  it("keeps the times in an old envelope, and reads the API's reply", async () => {
    await send({ a: json({ sent_at: iso(T), events: [beat('old')] }) });
    const events = await server.events({ agent_id: 'aold' });
    expect(events).toMatchObject([{ time: iso(T) }]);
    expect((await send({ a: json({ events, next_cursor: null }) })).out).toContain('0 accepted, 1 duplicate');
  });

  it("names the line and place of the server's rejections and of its own", async () => {
    const { code, out } = await send({ a: `\n${json([beat(5), beat(6, { time: T - 8 * DAY }), opened()])}` });
    expect(out).toMatch(
      /^a:2 \(value 2\): too_old: .*\na:2 \(value 3\): missing_field: .*\n1 accepted.* 2 rejected\n$/,
    );
    expect(code).toBe(2);
  });

  it('lists the fields that it could not read, and still ends well', async () => {
    expect(await send({ a: json(beat('odd', { latency_ms: -3 })) })).toMatchObject({
      code: 0,
      out: expect.stringMatching(/^a:1: warning: latency_ms must be .*\n1 accepted/),
    });
  });

  it('stops at once on a wrong key', async () => {
    const { code, err, waits } = await run({ a: many(1) }, server.url, 'wrong');
    expect(err).toMatch(/answered 401.*ROLLCALL_KEY.*\nNothing was imported/);
    expect([code, waits]).toEqual([1, []]);
  });

  it('of a defect and an unknown commit from an hour ago opens no incident', async () => {
    const failed = { event: 'workspace_operation', workspace_id: 'past', operation: 'edit', outcome: 'error' };
    const doubt = { ...failed, error_type: 'TypeError', commit_state: 'unknown', time: iso(Date.now() - DAY / 24) };
    expect(await send({ 'a.ndjson': ndjson(doubt) })).toMatchObject({ code: 0 });
    await trackAlerts(context.db, Date.now() + DAY / 24);
    expect([
      await context.db.$count(needs),
      await context.db.$count(members, ne(members.kind, 'quiet_sender')),
    ]).toEqual([1, 0]);
  });
});

it('sends in batches, and halves one that is too large down to a single event', async () => {
  const limited = await mock((count, response) => count > 600 && response.writeHead(413).end());
  expect((await run({ a: many(4500) }, limited)).out).toContain('4,500 accepted');
  const shut = await mock((count, response) => count > 0 && response.writeHead(413).end());
  expect((await run({ a: many(2) }, shut)).out).toMatch(/^a:1: too_large.*\na:2: too_large/);
});

it('waits out 429, 503 and a dropped connection, as Retry-After asks', async () => {
  const setbacks = [
    (response: ServerResponse) => response.writeHead(429, { 'retry-after': '7' }).end(),
    (response: ServerResponse) => response.writeHead(503).end('<html>'),
    (response: ServerResponse) => response.destroy(),
  ];
  const url = await mock((count, response) => count > 0 && setbacks.shift()?.(response));
  expect(await run({ a: many(3) }, url)).toMatchObject({ code: 0, waits: [7000, 2000, 4000] });
});

it('gives up in the end, and says how far it got', async () => {
  const url = await mock((count, response) => count === 5 && response.writeHead(503, { 'retry-after': '70' }).end());
  const { code, out, err, waits } = await run({ a: many(2005), b: '' }, url);
  expect([code, waits.length]).toEqual([1, 4]);
  expect(out).toContain('2,000 accepted');
  expect(err).toMatch(/Gave up after \d+ s.\nStopped at line 2001 of a, with 1 more file to go/);
});

it('says how far it got when interrupted', async () => {
  const stop = new AbortController();
  const url = await mock((count, response) => {
    if (count === 5) stop.abort();
    return count === 5 && response.writeHead(401).end();
  });
  expect((await run({ a: many(2005) }, url, 'key', stop)).err).toContain('Interrupted.\nStopped at line 2001 of a.');
});

it('names an address that is not Rollcall, and follows no redirect', async () => {
  expect((await run({ a: '' }, `http://127.0.0.1:${await reservePort()}`)).err).toMatch(/ECONNREFUSED.*Start Rollcall/);
  expect((await run({ a: '' }, await mock((_, response) => response.end('hi')))).err).toContain('Check --url');
  const moved = await mock((_, response) => response.writeHead(307, { location: '/login' }).end());
  expect((await run({ a: '' }, moved)).err).toContain('redirects to /login');
});

it("judges the future by the server's clock", async () => {
  const url = await mock((_, response) => void response.setHeader('date', new Date(T - 60_000).toUTCString()));
  expect((await run({ a: many(1) }, url)).out).toContain('is in the future');
});

it('sends nothing if a file is missing or is a folder', async () => {
  const requests = vi.fn();
  const url = await mock(requests);
  expect(await run({ a: many(1), b: null }, url)).toMatchObject({ code: 1, err: expect.stringMatching(/no file .*b/) });
  expect((await run({ '.': null }, url)).err).toContain('is a folder');
  expect(requests).not.toHaveBeenCalled();
});

it('points out a file that holds nothing', async () => {
  expect((await run({ a: '' }, await mock(() => {}))).out).toMatch(/^a: the file contains no events\n0 accepted/);
});

it('imports what a cut gzip holds and nothing of a damaged one, then goes on', async () => {
  const zipped = gzipSync(many(50));
  const damaged = Buffer.from(zipped).fill(1, zipped.length - 8, zipped.length - 4);
  const { code, out, err } = await run({ cut: zipped.subarray(0, -8), damaged, good: zipped }, await mock(() => {}));
  expect(out).toMatch(/^cut: 50 accepted.*\ndamaged: 0 accepted.*\ngood: 50 accepted.*\n100 accepted/);
  expect(err).toMatch(/cut: The gzip is cut short.*line 50.\ndamaged: The gzip is damaged.*Nothing was imported from/);
  expect(code).toBe(1);
});

it('lists a bounded number of rejections of each code, with no terminal escapes', async () => {
  const text = `${'junk\n'.repeat(3000)}{"event":"\u009b2J\u202e"}\n{"a":\x1b}`;
  const { out } = await run({ 'a\x1b': text }, await mock(() => {}));
  expect(out.split('\n')).toHaveLength(24);
  expect(out).toMatch(/a\\u001b:3001: unknown_event.*\\u009b2J\\u202e.*\n.*2,981 more rejected as invalid_json/);
  expect(out).toMatch(/^[ -~\n]+$/);
});

it("takes the installation's own address and key unless told others", () => {
  const key = 'k'.repeat(24);
  const settings = readSettings({ PORT: '4800', ROLLCALL_INGEST_KEY: key });
  expect(readTarget(undefined, settings, {})).toEqual({ url: 'http://127.0.0.1:4800', key });
  expect(readTarget('https://r.example/', settings, { ROLLCALL_KEY: 'x' })).toEqual({
    url: 'https://r.example',
    key: 'x',
  });
  expect(() => readTarget('localhost:3000', settings, {})).toThrow('--url must be');
  expect(() => readTarget(undefined, settings, { npm_config_url: 'true' })).toThrow('Put -- first');
  expect(() => readTarget(undefined, readSettings({}), {})).toThrow('Set ROLLCALL_KEY');
});
