import { expect, it, onTestFinished, vi } from 'vitest';
import { Queue } from '@/db/queue';

it('work that waits too long is refused, and never started', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queue = new Queue({ atOnce: 1, mostWaiting: 1, longestWaitMs: 7000 }, () => new Error('busy'));
  void queue.run(() => new Promise(() => {}));
  const work = vi.fn();
  const late = expect(queue.run(work)).rejects.toThrow('busy');
  await vi.advanceTimersByTimeAsync(7000);
  await late;
  expect([work.mock.calls.length, queue.waiting]).toEqual([0, 0]);
});
