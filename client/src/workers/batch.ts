import { faultFields } from './faults.js';

/** An item's expected failure, such as a wrong path. */
export class ItemFailure {
  constructor(readonly failureCode: string) {}
}

/** `error` is there only if the item threw. */
export type BatchResult<T> = { ok: true; value: T } | { ok: false; code: string; error?: unknown };

export type ItemHandler<I, T> = (item: I, index: number) => T | ItemFailure | PromiseLike<T | ItemFailure>;

export interface BatchOptions {
  /** How many items run at once. Default: 1, which keeps writes in order. */
  concurrency?: number | undefined;
}

/** Return this from a batch's handler to fail the item with a code, and with no `error_*` fields. */
export function failItem(code: string): ItemFailure {
  return new ItemFailure(code);
}

function failure(error: unknown): BatchResult<never> {
  if (error instanceof ItemFailure) return { ok: false, code: error.failureCode };
  const { errorOverloaded, errorRetryable } = faultFields(error);
  return { ok: false, code: errorOverloaded ? 'overloaded' : errorRetryable ? 'unavailable' : 'exception', error };
}

export async function settleItems<I, T>(
  items: Iterable<I>,
  handle: ItemHandler<I, T>,
  { concurrency = 1 }: BatchOptions = {},
): Promise<BatchResult<T>[]> {
  const list = [...items];
  const queue = list.entries();
  const results: BatchResult<T>[] = [];
  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) {
      try {
        const value = await handle(item, index);
        results[index] = value instanceof ItemFailure ? failure(value) : { ok: true, value: value as T };
      } catch (error) {
        results[index] = failure(error);
      }
    }
  };
  await Promise.all(list.slice(0, concurrency >= 1 ? concurrency : 1).map(drain));
  return results;
}
