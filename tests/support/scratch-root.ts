import { existsSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';

/** In memory where there is room, since databases write much. A container's is only 64 MB. */
export function scratchRoot(): string {
  const { bavail = 0, bsize = 0 } = existsSync('/dev/shm') ? statfsSync('/dev/shm') : {};
  return bavail * bsize > 6e9 ? '/dev/shm' : tmpdir();
}
