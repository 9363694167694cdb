import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const EXAMPLES = join(import.meta.dirname, '../../../examples/monitoring');
export const example = (file: string): string => readFileSync(join(EXAMPLES, file), 'utf8');

/** Rollcall's own series in a scrape, without their prefix. */
export const valuesOf = (text: string): Record<string, number> =>
  Object.fromEntries([...text.matchAll(/^rollcall_(.+) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]));

export function hasPromtool(): boolean {
  if (!spawnSync('promtool', ['--version']).error) return true;
  if (process.env.CI) throw new Error('CI must test with promtool, but it was not found.');
  console.warn('Skipped the tests with promtool: put it on PATH to run them.');
  return false;
}

/** Its complaints, or nothing. */
export function promtool(args: string[], input?: string): string {
  const { status, stdout, stderr } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  return status === 0 ? '' : `${status}: ${stdout}${stderr}`;
}
