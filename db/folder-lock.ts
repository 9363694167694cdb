import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';

/**
 * Makes the folder and takes it for this process; returns how to let go, or null if another has it.
 * The kernel holds the lock, so it ends with the process however that dies, and no process id is involved.
 */
export function lockFolder(folder: string): (() => void) | null {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = openSync(join(folder, 'lock'), 'a');
  if (tryLock(file)) return () => closeSync(file);
  closeSync(file);
  return null;
}
