import { AsyncLocalStorage } from 'node:async_hooks';
import { SECOND } from '@/lib/core/time';
import type { Handler } from './http';

/** Next.js may still be tidying up after it has answered. */
const IDLE_MS = SECOND;

/**
 * Before Node 24, once an AsyncLocalStorage has run, every promise in the process pays for it, and that slows single
 * heartbeats by a sixth. Only what `handle` calls uses one. So all are disabled while it is idle, and `run` enables each again.
 */
export function disablingStorageWhenIdle(handle: Handler): Handler {
  const enabled = new Set<AsyncLocalStorage<unknown>>();
  // Next.js, React and Better Auth keep theirs private.
  AsyncLocalStorage.prototype.run = new Proxy(AsyncLocalStorage.prototype.run, {
    apply(run, storage: AsyncLocalStorage<unknown>, args: unknown[]): unknown {
      enabled.add(storage);
      return Reflect.apply(run, storage, args);
    },
  });
  let underWay = 0;
  const idle = setTimeout(() => {
    if (underWay > 0) return;
    for (const storage of enabled) storage.disable();
    enabled.clear();
  }, IDLE_MS).unref();

  return async (request, response) => {
    underWay += 1;
    try {
      await handle(request, response);
    } finally {
      underWay -= 1;
      idle.refresh();
    }
  };
}
