import { sum } from '@/lib/core/collections';
import { MINUTE } from '@/lib/core/time';

/** `k` events in `n` trials, or in `n` units of time. Neither need be whole. */
export interface Sample {
  k: number;
  n: number;
}

const BURST_WINDOW = 5 * MINUTE;

/** How many outages each burst has: those that begin within the window of its first. `starts` ascend. */
export function burstSizes(starts: ArrayLike<number>): number[] {
  const sizes: number[] = [];
  for (let first = 0, next = 0; first < starts.length; first = next) {
    const last = (starts[first] ?? 0) + BURST_WINDOW;
    while (next < starts.length && (starts[next] ?? 0) <= last) next++;
    sizes.push(next - first);
  }
  return sizes;
}

/**
 * How many outages are worth one independent observation, if those of a burst end alike (Kish's design
 * effect). It is 1 when each came alone, and 400 when 400 came at once.
 */
export const designEffect = (sizes: readonly number[]): number =>
  sizes.length === 0 ? 1 : sum(sizes, (size) => size * size) / sum(sizes, (size) => size);

export const totalOf = (parts: readonly Sample[]): Sample => ({
  k: sum(parts, ({ k }) => k),
  n: sum(parts, ({ n }) => n),
});

/**
 * The design effect of a share that is counted in windows of time: its jackknife variance, leaving out one window at a
 * time, over the variance of independent trials. It is near 1 for failures that are spread out, and near the size of
 * the burst for one burst. The plain variance between windows would miss a burst of retries that fills most of `n`.
 */
export function windowEffect(windows: readonly Sample[]): number {
  const used = windows.filter(({ n }) => n > 0);
  const { k, n } = totalOf(used);
  if (used.length < 2 || k === 0 || k === n) return 1;
  const share = k / n;
  const variance = (1 - 1 / used.length) * sum(used, (window) => ((k - window.k) / (n - window.n) - share) ** 2);
  // At worst, all trials of a window end alike.
  const most = designEffect(used.map((window) => window.n));
  return Math.min(most, Math.max(1, (variance * n) / (share * (1 - share))));
}
