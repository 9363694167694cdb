import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '@/lib/runtime';
import { SECOND } from '@/lib/time';
import { type Courier, createCourier } from './courier';

/** Just over the time that a receiver has to answer. */
const GRACE = 11 * SECOND;

const shifts = new WeakMap<Runtime, { courier: Courier; ending: boolean }>();

function beginShift(runtime: Runtime): { courier: Courier; ending: boolean } {
  const shift = { courier: createCourier(runtime), ending: false };
  const end = (): void => {
    shift.ending = true;
  };
  process.once('SIGTERM', end).once('SIGINT', end);
  shifts.set(runtime, shift);
  return shift;
}

/**
 * A job for every second. The server waits for a running job before it closes the database, so this one stays running
 * while sends are under way, and lets them finish if the server is told to stop.
 */
export async function deliverMessages(runtime: Runtime): Promise<void> {
  const shift = shifts.get(runtime) ?? beginShift(runtime);
  await shift.courier.dispatch();
  await Promise.race([shift.courier.idle(), sleep(SECOND, undefined, { ref: false })]);
  if (shift.ending) await shift.courier.close(GRACE);
}
