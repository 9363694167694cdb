import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { rig } from './reporter-rig';

/** Runs a script to its natural end. It is timed from inside, so that a slow start does not count. */
async function run(url: string, script: string): Promise<{ livedMs: number; done?: boolean }> {
  const contents = `
    import { createReporter, observeToolCall } from './client/src/index.ts';
    const reporter = createReporter({ url: '${url}', key: 'k', workspaceId: 'ws', agentId: 'a', onError() {} });
    new Request('${url}');
    const began = performance.now();
    let done;
    process.on('exit', () => console.log(JSON.stringify({ livedMs: performance.now() - began, done })));
    reporter.heartbeat();
    ${script}`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const args = ['--input-type=module', '-e', outputFiles[0].text];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { timeout: 25_000 });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

describe.concurrent('a process with a reporter', () => {
  it('ends with events still buffered', async () => {
    const { url, tries } = await rig();
    await run(url, '');
    expect(tries).toEqual([]);
  });

  it.each([503, 'hang'])('ends although the server answers %s for ever', async (fault) => {
    const { url, tries } = await rig(() => fault);
    await run(url, 'setTimeout(() => {}, 1000); setInterval(reporter.heartbeat, 50).unref();');
    expect(tries.length).toBeGreaterThan(0);
  });

  it.each(['flush', 'stop'])('is kept alive through the backoff by a pending %s', async (method) => {
    const { url, stored } = await rig((_, index) => (index ? 200 : 503));
    const { done } = await run(url, `reporter.${method}().then(() => { done = true; });`);
    expect(done).toBe(true);
    expect(stored).toHaveLength(1);
  });

  it.each([
    ['flush', 'hang'],
    ['stop', 'hang'],
    ['stop', 503],
  ])('is let go after 5 s of a %s that meets %s', async (method, fault) => {
    const { url } = await rig(() => fault);
    // Begun while a background try is under way, whose own time must not add to it.
    const script = `setTimeout(() => reporter.${method}().then(() => { done = true; }), 500);`;
    const { done, livedMs } = await run(url, script);
    expect(done).toBe(true);
    // With room for a loaded machine, but less than a second try would take.
    expect(livedMs).toBeLessThan(9000);
  });

  it('is not kept alive by the watch on a commit', async () => {
    const { url } = await rig();
    const script = `observeToolCall({ name: 'transaction-commit' }, () => new Promise(() => {}), { reporter });`;
    expect((await run(url, script)).livedMs).toBeLessThan(20_000);
  });
});
