import { expect, it, onTestFinished, vi } from 'vitest';
import { startBackground } from '@/lib/server/jobs/background';
import type { Job } from '@/lib/server/jobs/jobs';
import type { Runtime } from '@/lib/web/runtime';

const patiently = { timeout: 30_000, interval: 5 };

function start(jobs: Job[]) {
  const clock = { now: 0 };
  const log = { error: vi.fn(), info: vi.fn() };
  const background = startBackground(jobs, { db: {}, log, now: () => clock.now } as unknown as Runtime);
  onTestFinished(() => background.stop());
  return { clock, log, background };
}

it('reports a hung job, does not start it again, and keeps the others going', async () => {
  let release = () => {};
  const hung = vi.fn(
    () =>
      new Promise<void>((resolve) => {
        release = resolve;
      }),
  );
  const { clock, background } = start([
    { name: 'hung', everyMs: 1, run: hung },
    { name: 'well', everyMs: 1, run: async () => {} },
  ]);
  expect(background.stalled()).toEqual([]);
  clock.now = 31_000;
  await vi.waitFor(() => expect(background.stalled()).toEqual(['hung']), patiently);
  expect(hung).toHaveBeenCalledOnce();
  const stopped = background.stop();
  release();
  await stopped;
});

it('logs a run of failures once, and its end once', async () => {
  const run = vi.fn().mockRejectedValue(new Error('away'));
  const { clock, log, background } = start([{ name: 'failing', everyMs: 1, run }]);
  await vi.waitFor(() => expect(run.mock.calls.length).toBeGreaterThan(5), patiently);
  clock.now = 31_000;
  expect(background.stalled()).toEqual(['failing']);
  run.mockResolvedValue(undefined);
  await vi.waitFor(() => expect(background.stalled()).toEqual([]), patiently);
  expect(log.error).toHaveBeenCalledOnce();
  expect(log.info).toHaveBeenCalledOnce();
});
