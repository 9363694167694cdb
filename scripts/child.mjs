import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** @type {[string, ...string[]]} */
export const NPM = process.platform === 'win32' ? ['cmd', '/c', 'npm'] : ['npm'];

/**
 * Runs a program in the project's folder. A quiet one shows its output only if it fails.
 * @param {string} name What to call it in the error.
 * @param {[string, ...string[]]} command
 * @param {{ quiet?: boolean, env?: Record<string, string> }} [options]
 * @returns {Promise<void>}
 */
export async function run(name, [program, ...args], { quiet = false, env = {} } = {}) {
  const child = spawn(program, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio: quiet ? 'pipe' : 'inherit' });
  /** @type {Buffer[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => output.push(chunk));
  /** @type {(signal: NodeJS.Signals) => void} */
  const passOn = (signal) => void child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [code] = await once(child, 'close').finally(() => process.off('SIGINT', passOn).off('SIGTERM', passOn));
  if (child.killed) throw new Error(`${name} was interrupted.`);
  if (code === 0) return;
  process.stderr.write(Buffer.concat(output));
  throw new Error(`${name} failed.`);
}

/**
 * Prints the error's message, with no stack, and exits.
 * @param {unknown} error
 * @param {number} [code]
 * @returns {never}
 */
export function fail(error, code = 1) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(code);
}
