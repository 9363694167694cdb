import { mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from './child.mjs';

const LOCK = join(ROOT, 'dist', 'lock');
const ABANDONED_AFTER_MS = 15_000;

/** @returns {boolean} */
function take() {
  const touched = statSync(LOCK, { throwIfNoEntry: false })?.mtimeMs;
  if (touched && Date.now() - touched > ABANDONED_AFTER_MS) rmSync(LOCK, { recursive: true, force: true });
  mkdirSync(join(ROOT, 'dist'), { recursive: true });
  try {
    mkdirSync(LOCK);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST') return false;
    throw error;
  }
}

/**
 * Does the work unless it is done, one process at a time: replicas may start together from one clone.
 * @param {() => boolean} isDone
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function ensure(isDone, work) {
  if (isDone()) return;
  while (!take()) await sleep(250);
  const touch = setInterval(() => utimesSync(LOCK, new Date(), new Date()), 2000);
  try {
    if (!isDone()) await work();
  } finally {
    clearInterval(touch);
    rmSync(LOCK, { recursive: true, force: true });
  }
}
