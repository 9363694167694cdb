import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { CLIENT_FILES } from '../../lib/web/client-files';
import { ROOT } from '../../scripts/child.mjs';
import { filesIn, installPackage, plainEnv, run } from '../package/install';
import { reservePort } from '../support/ports';
import { INGEST_KEY, type Rollcall } from '../support/server';
import { V8_FLAGS } from '../support/v8-flags.mjs';
import { agentRows, setUpAdmin } from './console';
import { test } from './site';

let folder: string;
let server: ChildProcess | undefined;
const installed = (...path: string[]) => join(folder, 'node_modules/rollcall', ...path);
const command = () => join(folder, 'node_modules/.bin/rollcall');
const rollcall = (...args: string[]) => run(folder, command(), ...args);

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'rollcall-package-'));
  await installPackage(folder);
});

test.afterAll(() => {
  server?.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

test('the package holds no sources, maps, cache or paths of the machine that built it', () => {
  const files = filesIn(installed());
  expect(files).toContain('dist/main.js');
  expect(files.filter((file) => /\.(map|tsx?)$|cache\/|^\.env|^\.rollcall/.test(file))).toEqual([]);
  // With the quote, since a short root such as /app/ is also part of innocent paths.
  const root = `"${ROOT.slice(0, -1)}"`;
  expect(files.filter((file) => readFileSync(installed(file)).includes(root))).toEqual([]);
});

test('the installed command gives its help and version, and says what needs a clone', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect((await rollcall('--version')).stdout).toBe(`${version}\n`);
  expect((await rollcall('--help')).stdout).toContain('reset-password');
  for (const name of ['dev', 'build']) await expect(rollcall(name)).rejects.toThrow('works only in a clone');
  await expect(rollcall('import')).rejects.toThrow('Specify the files to import: rollcall import FILE');
});

test('the code of every command loads with the production packages alone', async () => {
  const script = readdirSync(installed('dist'))
    .filter((file) => file.endsWith('.js'))
    .map((file) => `import './${file}';`);
  const loading = run(installed('dist'), process.execPath, '--input-type=module', '-e', script.join(''));
  await expect(loading).resolves.toMatchObject({ stdout: '' });
});

test('the installed server shows an event, writes only to the current folder, and stops cleanly', async ({ page }) => {
  const cwd = join(folder, 'elsewhere');
  mkdirSync(cwd);
  const port = await reservePort();
  const url = `http://127.0.0.1:${port}`;
  const started = Date.now();
  server = spawn(process.execPath, [...V8_FLAGS, command()], {
    cwd,
    env: { ...plainEnv, PORT: String(port), ROLLCALL_INGEST_KEY: INGEST_KEY },
  });
  const exited = once(server, 'close');
  let output = '';
  for (const stream of [server.stdout, server.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  await expect.poll(() => output, { timeout: 120_000, intervals: [100] }).toMatch(/setup\?token=\w+\n/);

  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('response', (reply) => {
    if (reply.status() >= 400) faults.push(`${reply.status()} ${reply.url()}`);
  });
  await setUpAdmin(page, { setupLink: /\S+setup\?token=\w+/.exec(output)[0] } as Rollcall);
  const reply = await fetch(`${url}/api/v1/events`, {
    method: 'POST',
    headers: { authorization: `Bearer ${INGEST_KEY}` },
    body: JSON.stringify({ event: 'heartbeat', workspace_id: 'team-a', agent_id: 'packed', ok: true }),
  });
  expect(reply.ok).toBe(true);
  for (const file of Object.values(CLIENT_FILES)) expect((await fetch(`${url}/downloads/${file}`)).status).toBe(200);
  await page.goto(url);
  await expect(agentRows(page)).toContainText('packed');
  await expect(page.locator('body')).toHaveCSS('font-family', /Inter/);
  expect(await page.evaluate(async () => (await document.fonts.load('1em "Inter Variable"')).length)).toBe(1);
  expect(faults).toEqual([]);
  await page.close();

  server.kill('SIGTERM');
  expect(await exited, output).toEqual([0, null]);
  expect(output).toContain('Rollcall has stopped.');
  expect(output).not.toMatch(/Installing|Building|Downloading/);
  expect(readdirSync(cwd)).toEqual(['.rollcall']);
  const modules = join(folder, 'node_modules');
  const entries = readdirSync(modules, { recursive: true, encoding: 'utf8' });
  expect(entries.filter((path) => statSync(join(modules, path)).mtimeMs > started)).toEqual([]);
});
