import type { CommonFields, Sink } from '../events.js';
import { quietly } from '../quietly.js';
import { createConsoleReporter } from '../reporter/console-reporter.js';
import { isTransientDurableObjectError } from './faults.js';

const MAX_ATTEMPTS = 3;
const FIRST_WAIT_MS = 100;

export interface RetryOptions extends CommonFields {
  /** Default: the console. */
  reporter?: Pick<Sink, 'sessionOpenRetry'> | undefined;
  itemId?: string | undefined;
  operationId?: string | undefined;
}

/**
 * Calls `open` up to 3 times, while it throws transient errors. It must be idempotent, and must take its stub itself:
 * one that has thrown may stay broken.
 */
export async function retryDurableObject<T>(
  open: (attempt: number) => T | PromiseLike<T>,
  { reporter = createConsoleReporter(), ...fields }: RetryOptions = {},
): Promise<T> {
  let attempts = 1;
  let recovered = false;
  try {
    for (; ; attempts++) {
      try {
        const opened = await open(attempts);
        recovered = true;
        return opened;
      } catch (error) {
        if (attempts === MAX_ATTEMPTS || !isTransientDurableObjectError(error)) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, FIRST_WAIT_MS * 2 ** (attempts - 1)));
    }
  } finally {
    if (attempts > 1) quietly(() => reporter.sessionOpenRetry({ ...fields, attempts, recovered }));
  }
}
