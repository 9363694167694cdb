import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { MINUTE, SECOND } from '@/lib/core/time';
import { parseWait } from '@/lib/server/gate/command';
import { runGate } from '@/lib/server/gate/run-gate';
import { ROOT } from '@/scripts/child.mjs';
import { scratchFolder } from '@/tests/support/databases';
import { serverForBlock, startInProcess } from '@/tests/support/in-process';
import { ADMIN_KEY } from '@/tests/support/server';

const server = serverForBlock();

async function send(release: string, count: number, failEvery = Number.POSITIVE_INFINITY) {
  const events = Array.from({ length: count }, (_, n) => ({
    ...{ event: 'workspace_operation', workspace_id: 'ws', operation: 'edit', service: 'crawler', release },
    ...{ time: Date.now() - 20 * MINUTE + n * SECOND, outcome: n % failEvery ? 'success' : 'error' },
  })).slice(1);
  expect((await server.post('/api/v1/events', JSON.stringify(events))).status).toBe(200);
}

beforeAll(async () => {
  await send('1.7.2', 400);
  await send('1.8.0', 300, 4);
});

/** `between` runs in place of each pause. */
async function gate(question, { waitMs = 0, target = {}, between = async (_: number): Promise<unknown> => 0 } = {}) {
  const [lines, state] = [[], { time: 0, pauses: 0 }];
  async function sleep(ms: number) {
    state.time += ms;
    await between(++state.pauses);
  }
  const code = await runGate({
    ...{ waitMs, target: { url: server.url, key: ADMIN_KEY, ...target }, clock: { now: () => state.time, sleep } },
    question: { service: 'crawler', baseline: '1.7.2', ...question },
    output: { log: (line) => lines.push(line), error: (line) => lines.push(line) },
  });
  return { code, text: lines.join('\n'), waited: state.time };
}

test('waits through a restart, and for a release that has yet to report', async () => {
  let other = await startInProcess(server.runtime.db);
  onTestFinished(() => other.stop());
  const steps = [
    () => other.stop(),
    async () => {
      other = await startInProcess(server.runtime.db, { port: other.port });
      await send('2.0.0', 10);
    },
    () => send('2.0.0', 800),
  ];
  const { code, text } = await gate(
    { release: '2.0.0' },
    { waitMs: 30 * MINUTE, target: { url: other.url }, between: (pause) => steps[pause - 1]() },
  );
  expect(text).toMatch(/has not reported.*\nNo answer from.*\nToo little data.*Waiting up to 29 min/);
  expect([code, text.split('\n').at(-1)]).toEqual([0, 'No worse: crawler 2.0.0 against 1.7.2.']);
  await other.stop();
  expect(await gate({ release: '2.0.0' }, { waitMs: MINUTE, target: { url: other.url } })).toMatchObject({
    code: 3,
    waited: MINUTE,
  });
  other = await startInProcess(server.runtime.db);
});

test('says too little data when the time is up, with the sender’s text as text', async () => {
  const { code, text, waited } = await gate(
    { release: '9\n::stop' },
    { waitMs: 20 * SECOND, between: () => send('9\n::stop', 3) },
  );
  expect([code, waited]).toEqual([2, 20 * SECOND]);
  expect(text).not.toMatch(/^::stop/m);
});

test.each([
  [{ service: 'crawlr', release: '1.8.0' }, {}, /“crawlr”.*Known: “crawler”/],
  [{ release: '1.8.0', baseline: '1.7' }, {}, /baseline “1.7”.*Known: .*“1.7.2”/],
  [{ release: '1.8.0' }, { key: 'wrong' }, /401.*read key/],
  [{ release: '1.7.2' }, {}, /two different releases/],
])('does not wait when it cannot ask about %j %j', async (question, target, message) => {
  expect(await gate(question, { target, waitMs: MINUTE })).toEqual({
    code: 3,
    waited: 0,
    text: expect.stringMatching(message),
  });
});

test('a service’s first release has too little data', async () => {
  const first = { event: 'heartbeat', workspace_id: 'ws', agent_id: 'a', service: 'new', release: '1' };
  await server.post('/api/v1/events', JSON.stringify(first));
  const { code, text } = await gate({ service: 'new', release: '1', baseline: undefined });
  expect([code, text]).toEqual([2, expect.stringContaining('no baseline')]);
});

test('reads a wait as people write it', () => {
  expect(['30m', '30 min', '1800S', '0.5h', '0h30m', '0'].map(parseWait)).toEqual([...Array(5).fill(30 * MINUTE), 0]);
  for (const text of ['30', '5ms', '-1m', 'soon']) expect(() => parseWait(text), text).toThrow('--wait must');
});

const shell = (command: string, more = {}) =>
  promisify(execFile)(
    'sh',
    ['-c', command.replace('rollcall gate', `"${process.execPath}" "${ROOT}/scripts/rollcall.mjs" gate`)],
    {
      cwd: scratchFolder(),
      env: { PATH: process.env.PATH, HOME: process.env.HOME, NODE_ENV: 'test', ROLLCALL_KEY: ADMIN_KEY, ...more },
    },
  ).catch((error) => error);

test('the manual’s pipeline halts a worse release, and prints the evidence', async () => {
  const [, snippet] = /```sh\n(.*?)\n```/s.exec(readFileSync(join(ROOT, 'docs/operate/gate.md'), 'utf8'));
  const stubs = 'promote() { echo promoted; }; roll_back() { echo "rolled back after $?"; };';
  const { stdout } = await shell(stubs + snippet.replace(/https:\S+/, `${server.url} --baseline 1.7.2`));
  expect(stdout).toContain('release   74 of 299 (24.7%)');
  expect(stdout).toMatch(/Worse: crawler 1.8.0 against 1.7.2.\nrolled back after 1\n$/);
});

test.each([
  ['--service crawler', {}, 'Specify what to judge'],
  ['--service crawler --release 1.8.0 --env ""', {}, '--env needs a value'],
  ['--service crawler --version 1.8.0', {}, 'no option "version"'],
  ['--service crawler --release 1.8.0', { PORT: 'x' }, 'PORT'],
])('ends with 3 for "%s" %j', async (args, env, message) => {
  expect(await shell(`rollcall gate ${args}`, env)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(message),
  });
});
