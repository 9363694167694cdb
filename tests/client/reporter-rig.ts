import { createReporter, type ReporterOptions, type ReporterProblem } from 'rollcall-client';
import { afterAll, vi } from 'vitest';
import { startCollector } from './collector';

const open: { close(): void }[] = [];
afterAll(() => {
  for (const one of open) one.close();
});

/** A real reporter, and a collector for it to report to. */
export async function rig(answer?: Parameters<typeof startCollector>[0], options: Partial<ReporterOptions> = {}) {
  const collector = await startCollector(answer);
  open.push(collector);
  const problems: ReporterProblem[] = [];
  const reporter = createReporter({
    url: collector.url,
    key: 'the-key',
    workspaceId: 'ws',
    agentId: 'scout',
    onError: (problem) => problems.push(problem),
    ...options,
  });
  return { ...collector, reporter, problems };
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
