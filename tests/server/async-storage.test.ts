import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { disablingStorageWhenIdle } from '@/lib/server/async-storage';

test('a slow request keeps its context while others end, and storage is disabled only once all have', async () => {
  const { run } = AsyncLocalStorage.prototype;
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => {
    AsyncLocalStorage.prototype.run = run;
    vi.useRealTimers();
  });
  const storage = new AsyncLocalStorage();
  const disable = vi.spyOn(storage, 'disable');
  const seen = [];
  const handle = disablingStorageWhenIdle((name, until) =>
    storage.run(name, async () => {
      await until;
      seen.push(storage.getStore());
    }),
  );

  let fail: (error: Error) => void;
  let finish: () => void;
  const slow = handle('slow', new Promise((resolve) => (finish = resolve)));
  const failing = handle('failing', new Promise((_, reject) => (fail = reject)));
  await handle('quick');
  fail(new Error('broken'));
  await expect(failing).rejects.toThrow('broken');
  vi.advanceTimersByTime(5000);
  finish();
  await slow;
  expect(disable).not.toHaveBeenCalled();

  vi.advanceTimersByTime(1000);
  expect(disable).toHaveBeenCalledOnce();
  await handle('later');
  expect(seen).toEqual(['quick', 'slow', 'later']);
});
