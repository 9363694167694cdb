import type { Sample } from '@/lib/analysis/bursts/design-effects';
import { rateOf } from '@/lib/analysis/recovery/rate';
import { rateDifference, rateLimits, shareDifference, splitDifference } from './intervals';
import type { Difference, Figure, Judged } from './replies';
import { mapPair, type Pair, type Verdict } from './vocabulary';

/** A share needs this many independent trials in each release. */
const MIN_TRIALS = 10;
/** The release that looks worse needs this many independent bad results. */
export const MIN_BAD = 5;

type Ruling = Pick<Judged, 'verdict' | 'reason'>;
const ruling = (verdict: Verdict, reason: string): Ruling => ({ verdict, reason });

const NO_DATA = ruling('too_little_data', 'One of the releases has no data.');
const BUNCHED = ruling('too_little_data', 'The cases came in too few separate bursts.');
const CHANCE = ruling('no_clear_change', 'The difference could be due to chance.');
const TOO_FEW = ruling('too_little_data', `Each release needs at least ${MIN_TRIALS} samples.`);

export const discount = ({ k, n }: Sample, effect: number): Sample => ({ k: k / effect, n: n / effect });

/** `bad` counts the unwanted results, and `change` is in their direction. */
function rule(bad: Pair<Sample>, change: Pick<Difference, 'low' | 'high'>): Ruling {
  const verdict = change.high < 0 ? 'better' : change.low > 0 ? 'worse' : undefined;
  if (verdict) {
    return bad[verdict === 'better' ? 'a' : 'b'].k >= MIN_BAD
      ? ruling(verdict, 'The difference is statistically significant.')
      : ruling('too_little_data', `The difference is based on fewer than ${MIN_BAD} separate cases.`);
  }
  const expected = ((bad.a.k + bad.b.k) / (bad.a.n + bad.b.n)) * Math.min(bad.a.n, bad.b.n);
  return expected > 0 && expected < 1
    ? ruling('too_little_data', 'The sample is too small for an event this rare.')
    : CHANCE;
}

/** `effects` are design effects: the intervals and the verdict use the counts divided by them. */
export function judgeShares(
  counts: Pair<Sample>,
  good: 'high' | 'low',
  effects: Pair<number> = { a: 1, b: 1 },
): Judged {
  const worth = { a: discount(counts.a, effects.a), b: discount(counts.b, effects.b) };
  const figure = ({ k, n }: Sample, effective: Sample): Figure => ({
    ...rateOf(effective.k, effective.n),
    k,
    n,
    value: n === 0 ? null : k / n,
  });
  const figures = { a: figure(counts.a, worth.a), b: figure(counts.b, worth.b) };
  const fewest = ({ a, b }: Pair<Sample>): number => Math.min(a.n, b.n);
  if (fewest(counts) === 0) return { ...figures, difference: null, ...NO_DATA };

  const difference = shareDifference(worth.a, worth.b);
  const judged = { ...figures, difference };
  if (fewest(worth) < MIN_TRIALS) return { ...judged, ...(fewest(counts) < MIN_TRIALS ? TOO_FEW : BUNCHED) };
  if (good === 'low') return { ...judged, ...rule(worth, difference) };
  const misses = mapPair(worth, ({ k, n }) => ({ k: n - k, n }));
  return { ...judged, ...rule(misses, { low: -difference.high, high: -difference.low }) };
}

/** Outages per 1,000 hours. One design effect serves both, since a release with no burst yet could have had one. */
export function judgeRates(counts: Pair<Sample>, effect: number): Judged {
  const effective = ({ k, n }: Sample): Sample => discount({ k, n: n / 1000 }, effect);
  const figures = mapPair(
    counts,
    ({ k, n }): Figure =>
      n === 0 ? { ...rateOf(0, 0), k } : { k, n, value: (k / n) * 1000, ...rateLimits(effective({ k, n })) },
  );
  if (counts.a.n === 0 || counts.b.n === 0) return { ...figures, difference: null, ...NO_DATA };

  const worth = mapPair(counts, effective);
  const difference = rateDifference(worth.a, worth.b);
  if (worth.a.k + worth.b.k >= MIN_BAD) return { ...figures, difference, ...rule(worth, difference) };
  const few = ruling('too_little_data', `Fewer than ${MIN_BAD} outages in total.`);
  return { ...figures, difference, ...(counts.a.k + counts.b.k < MIN_BAD ? few : BUNCHED) };
}

/** Says how far a rollout has come, and nothing of a release's quality. */
export const describeAdoption = ({ a, b }: Pair<Figure>): Judged => ({
  a,
  b,
  difference: a.k + b.k > 0 && a.n === b.n ? splitDifference(a, b) : null,
  ...ruling('no_clear_change', 'Adoption shows rollout progress, and is not judged.'),
});

export const withdrawn = (judged: Judged, reason: string): Judged => ({
  ...judged,
  ...ruling('no_clear_change', reason),
});

/** Whether the reason adds anything to the verdict. */
export const needsReason = ({ verdict, reason }: Judged): boolean =>
  verdict !== 'better' && verdict !== 'worse' && reason !== CHANCE.reason;

export const notExercised = (judged: Judged, reason: string): Judged => ({
  ...judged,
  ...ruling('not_exercised', reason),
});
