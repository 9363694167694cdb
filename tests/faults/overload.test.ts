import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { freshEnv, heartbeat, read } from '../server/client';
import { type Rollcall, startRollcall } from '../support/server';
import { type Answer, asksToRetry, createKey, openPost, PATIENTLY, post } from './requests';

const MIB = 2 ** 20;
/** How far a flood may raise the server's resident memory. */
const GROWTH_MIB = 400;

const padded = (agent: string, bytes: number): Buffer => Buffer.from(JSON.stringify(heartbeat(agent)).padEnd(bytes));
const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, n) => make(n));

describe.skipIf(!inject('postgresUrl') || process.platform !== 'linux')('a server under a flood', () => {
  let server: Rollcall;
  let databaseUrl: string;
  let otherKey: string;
  beforeAll(async () => {
    const env = await freshEnv('PostgreSQL');
    databaseUrl = env.DATABASE_URL;
    server = await startRollcall({ env });
    otherKey = await createKey(server.url, 'bystander');
    await post(server.url, heartbeat('first'));
  });
  afterAll(() => server?.stop('SIGKILL'));

  /** The kernel's own high-water mark, which misses no peak. */
  function watchMemory(): () => number {
    const folder = `/proc/${server.child.pid}`;
    const peak = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`${folder}/status`, 'utf8'))[1]) / 1024;
    writeFileSync(`${folder}/clear_refs`, '5');
    const before = peak();
    return () => peak() - before;
  }

  /** Keeps every write of a heartbeat waiting, until the function that it returns is called. */
  async function holdWrites(): Promise<() => Promise<void>> {
    const admin = postgres(databaseUrl, { max: 1 });
    onTestFinished(() => admin.end());
    await admin.unsafe('begin; lock table signals in exclusive mode');
    return () => admin.end();
  }

  /** Sends all at once to a database that takes nothing, so the first 429 cannot have waited for it. */
  async function flood(bodies: Buffer[], bystander: Buffer): Promise<{ answers: Answer[]; servedBefore: number }> {
    const growth = watchMemory();
    const release = await holdWrites();
    const answers: Answer[] = [];
    const sending = Promise.all(bodies.map(async (body) => answers.push(await post(server.url, body))));
    await vi.waitFor(() => expect(answers.map(({ status }) => status)).toContain(429), PATIENTLY);

    const { upload, answer } = openPost(server.url, otherKey);
    await Promise.race([answer, new Promise<void>((resolve) => upload.end(bystander, resolve))]);
    await release();
    // On a loaded machine the hold may outlast a query's time, which is a 503 for everyone.
    expect([200, 503]).toContain((await answer).status);
    const servedBefore = answers.filter(({ status }) => status === 200).length;

    await sending;
    expect(answers.filter((reply) => reply.status !== 200 && !asksToRetry(reply))).toEqual([]);
    expect(growth()).toBeLessThan(GROWTH_MIB);
    // All of the room has come back.
    expect((await post(server.url, padded('afterwards', 20 * MIB))).status).toBe(200);
    return { answers, servedBefore };
  }

  it.each([
    ['40 bodies of 19 MiB', 40, () => padded('large', 19 * MIB)],
    ['100 gzips that expand a thousandfold', 100, () => gzipSync(padded('zipped', 19 * MIB))],
  ])('refuses most of %s, and still takes a large one from another key', async (_, count, make) => {
    const { answers } = await flood(Array(count).fill(make()), padded('bystander', 5 * MIB));
    expect(answers.filter(({ status }) => status === 429).length).toBeGreaterThan(count / 2);
  });

  it('refuses some of 800 small requests, and stores none of those', async () => {
    const operation = { event: 'workspace_operation', workspace_id: 'small', operation: 'save', outcome: 'success' };
    // As large as a small body gets, so that the fewest fill its budget.
    const body = Buffer.from(JSON.stringify([heartbeat('small'), operation]).padEnd(63 * 1024));
    const { answers } = await flood(Array(800).fill(body), padded('bystander', 0));
    const { total } = (await read(server, 'recovery?workspace_id=small')).totals.operations;
    expect(total).toBeGreaterThanOrEqual(answers.filter(({ status }) => status === 200).length);
    expect(total).toBeLessThanOrEqual(answers.filter(({ status }) => status !== 429).length);
  });

  it('lets another key past a full queue', async () => {
    const time = new Date().toISOString();
    const batch = Buffer.from(JSON.stringify(times(1000, (id) => heartbeat('queued', { id, time }))));
    const { servedBefore } = await flood(Array(55).fill(batch), padded('bystander', 0));
    expect(servedBefore).toBeLessThan(25);
  });

  it.each([
    ['side by side', () => `[${'{},'.repeat(6_000_000)}{}]`],
    ['nested', () => `{"event":"heartbeat","x":${'['.repeat(9_000_000)}${']'.repeat(9_000_000)}}`],
  ])('refuses millions of brackets %s before it builds them', async (_, make) => {
    const growth = watchMemory();
    expect((await post(server.url, Buffer.from(make()))).status).toBe(413);
    expect(growth()).toBeLessThan(GROWTH_MIB);
  });

  it('takes from another key while uploads stall, and ends those with 408', async () => {
    const growth = watchMemory();
    const part = Buffer.alloc(10 * MIB, ' ');
    const stalled = times(12, () => openPost(server.url, undefined, { 'content-length': 2 * part.length }));
    for (const { upload, answer } of stalled) {
      onTestFinished(() => void upload.destroy());
      await Promise.race([answer, new Promise((resolve) => upload.write(part, resolve))]);
    }
    expect((await post(server.url, padded('bystander', 5 * MIB), otherKey)).status).toBe(200);
    expect((await post(server.url, heartbeat('same-key'))).status).toBe(200);

    const answers = await Promise.all(stalled.map(({ answer }) => answer));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([408, 429]));
    expect(Math.max(...answers.map(({ ms }) => ms))).toBeLessThan(60_000);
    expect(growth()).toBeLessThan(GROWTH_MIB);
    expect((await post(server.url, padded('afterwards', 20 * MIB))).status).toBe(200);
  });
});
