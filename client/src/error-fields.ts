import type { ErrorFields } from './events.js';
import { quietly } from './quietly.js';

/** The `error_*` fields of anything that was thrown. It never throws, and always has a type and a message. */
export function errorFields(error: unknown): ErrorFields & { errorType: string; errorMessage: string } {
  const read = (name: string): unknown => quietly(() => (error as Record<string, unknown>)[name]);
  const text = (name: string, limit: number): string | undefined => {
    const value = read(name);
    return typeof value === 'string' ? value.slice(0, limit) : undefined;
  };
  const flag = (name: string): boolean | undefined => {
    const value = read(name);
    return typeof value === 'boolean' ? value : undefined;
  };
  const code = read('code');
  return {
    errorType: text('name', 200) || typeof error,
    errorMessage: text('message', 1000) ?? quietly(() => String(error).slice(0, 1000)) ?? '',
    errorCode: typeof code === 'number' ? code : text('code', 200),
    errorStack: text('stack', 4000),
    errorRetryable: flag('retryable'),
    errorOverloaded: flag('overloaded'),
  };
}
