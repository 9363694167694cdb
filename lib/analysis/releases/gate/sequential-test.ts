import type { Sample } from '@/lib/analysis/bursts/design-effects';
import type { Pair } from '@/lib/analysis/releases/vocabulary';
import { sum } from '@/lib/core/collections';

/**
 * Each function is a mixture of likelihood ratios. While its null hypothesis holds, the chance that it ever reaches
 * 1 / α is at most α, however often it is looked at (Ville's inequality).
 */

/** The ratios of rates that the mixtures try. None is near 1, so a trifle never stops a release. */
const RATIOS = [1.25, 1.5, 2, 3, 10];

const mixture = (logRatio: (ratio: number) => number): number =>
  sum(RATIOS, (ratio) => Math.exp(logRatio(ratio))) / RATIOS.length;

/** Given all the bad cases, how likely `b`'s part of them is if its rate is `ratio` times that of `a`. */
const logLikelihood = ({ a, b }: Pair<Sample>, ratio: number): number =>
  b.k * Math.log(ratio) - (a.k + b.k) * Math.log(a.n + ratio * b.n);

/** Evidence that the rate of `b` is above that of `a`. */
export const evidenceOfRise = (counts: Pair<Sample>): number =>
  mixture((ratio) => logLikelihood(counts, ratio) - logLikelihood(counts, 1));

/** Evidence that the rate of `b` is under `times` that of `a`. */
export const evidenceUnderRatio = (counts: Pair<Sample>, times: number): number =>
  mixture((ratio) => logLikelihood(counts, times / ratio) - logLikelihood(counts, times));

/** Evidence that a rate is under `limit`. */
export const evidenceUnderRate = ({ k, n }: Sample, limit: number): number =>
  mixture((ratio) => n * limit * (1 - 1 / ratio) - k * Math.log(ratio));
