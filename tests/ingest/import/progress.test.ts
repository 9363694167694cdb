import { expect, it, onTestFinished, vi } from 'vitest';
import { FileCounts } from '@/lib/ingest/import/file-counts';
import { Progress } from '@/lib/ingest/import/progress';

it.each([
  [true, 51, '\r\x1b[K25%: 0 accepted, 0 '],
  [false, 1, '25%: 0 accepted, 0 duplicate, 0 ignored, 0 rejected (a)\n'],
])('shows progress (terminal: %s)', (isTTY, times, line) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const progress = new Progress({ isTTY, columns: 20, write: (text) => lines.push(text) });
  progress.follow(Object.assign(new FileCounts('a'), { bytesRead: 1 }), 4);
  vi.advanceTimersByTime(10_000);
  expect(lines.filter((text) => text === line)).toHaveLength(times);
});
