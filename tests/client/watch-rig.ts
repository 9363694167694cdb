import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createWatcher } from '../../client/src/watch/watcher';
import { startMockWorkspace } from '../support/mock-workspace';

export const STARTED = '2020-10-15T08:00:00.000Z';
export const agent = (more = {}) => ({
  state: 'running',
  type: 'claude',
  network: 'team-a',
  restarts: 0,
  started_at: STARTED,
  last_error: null,
  error_reason: null,
  ...more,
});
export const failed = (reason: string, more = {}) =>
  agent({ state: 'error', error_reason: reason, last_error: 'Workspace said: HTTP 503', ...more });

/** A home folder with a launcher's files in it, and the workspace that they name. */
export async function launcher(now = Date.now) {
  const home = mkdtempSync(join(tmpdir(), 'rollcall-watch-'));
  const workspace = await startMockWorkspace({ now });
  onTestFinished(async () => {
    await workspace.close();
    rmSync(home, { recursive: true, force: true });
  });
  mkdirSync(join(home, '.openagents'));
  const statusFile = join(home, '.openagents/daemon.status.json');
  const writeText = (text: string, ageMs = 0) => {
    writeFileSync(statusFile, text);
    utimesSync(statusFile, new Date(), new Date(now() - ageMs));
  };
  const configure = (networks: string) =>
    writeFileSync(
      join(home, '.openagents/daemon.yaml'),
      `version: 2\nagents:\n- name: scout\n  network: team-a\n  token: not-a-network\nnetworks:\n${networks}\n`,
    );
  configure(`- id: null\n  slug: team-a\n  endpoint: "${workspace.url}"\n  token: ${workspace.token}`);
  return {
    home,
    workspace,
    statusFile,
    configure,
    writeText,
    write: (agents: object, ageMs = 0) => writeText(JSON.stringify({ agents, pid: 4242 }, null, 2), ageMs),
    remove: () => rmSync(statusFile),
  };
}

/** A watcher beside that launcher, on a clock that the test moves. */
export async function watching(options = {}) {
  const clock = { now: Date.now() };
  const now = () => clock.now;
  const files = await launcher(now);
  const lines: string[] = [];
  const round = createWatcher({
    statusFile: files.statusFile,
    workspace: { url: new URL(files.workspace.url), token: undefined, timeoutMs: 10_000, ...options },
    log: (line) => lines.push(line),
    now,
  });
  /** One round's heartbeats, after writing these agents if there are any. */
  const see = async (agents?: object, stop?: AbortSignal) => {
    if (agents) files.write(agents);
    return (await round(stop)).beats;
  };
  return { ...files, clock, lines, see };
}
