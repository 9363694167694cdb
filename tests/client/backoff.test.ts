import { expect, it } from 'vitest';
import { backoffDelay, parseRetryAfter } from '@/client/src/backoff';
import { errorFields } from '@/client/src/error-fields';

it.each([
  [1, 500, 1000],
  [3, 2000, 4000],
  [5000, 15_000, 30_000],
])('the wait after %i failures is spread between %i and %i ms', (failures, low, high) => {
  const waits = Array.from({ length: 100 }, () => backoffDelay(failures, 1000, 30_000));
  expect(waits.filter((wait) => !(wait >= low && wait <= high))).toEqual([]);
  expect(new Set(waits).size).toBeGreaterThan(10);
});

it('Retry-After is read as seconds or a date, and nonsense as no wait', () => {
  const headers = ['2', 'Thu, 01 Jan 1970 00:00:09 GMT', '-1', 'soon', '', null];
  expect(headers.map((header) => parseRetryAfter(header, 1000))).toEqual([2000, 8000, 0, 0, 0, 0]);
});

it('anything thrown has error fields of bounded length', () => {
  const long = errorFields(Object.assign(new RangeError('x'.repeat(9000)), { code: 7, retryable: true }));
  expect(long).toMatchObject({ errorType: 'RangeError', errorCode: 7, errorRetryable: true });
  expect([long.errorMessage.length, long.errorStack.length]).toEqual([1000, 4000]);
  const odd = [null, 'words', Object.create(null)].map((thrown) => errorFields(thrown).errorMessage);
  expect(odd).toEqual(['null', 'words', '']);
});
