import type { Runtime } from '@/lib/runtime';
import { SECOND } from '@/lib/time';
import { type Courier, createCourier } from './courier';

/** Just over the time that a receiver has to answer. */
const GRACE = 11 * SECOND;

const couriers = new WeakMap<Runtime, Courier>();

/** Starts the sends that are due, and waits for none of them. */
export function deliverMessages(runtime: Runtime): Promise<void> {
  const courier = couriers.get(runtime) ?? createCourier(runtime);
  couriers.set(runtime, courier);
  return courier.dispatch();
}

export const finishDeliveries = async (runtime: Runtime): Promise<void> => couriers.get(runtime)?.close(GRACE);
