import type { Sample } from '@/lib/analysis/bursts/design-effects';
import { discount, MIN_BAD } from '@/lib/analysis/releases/verdicts';
import { mapPair, type Pair } from '@/lib/analysis/releases/vocabulary';
import { MINUTE, type Range } from '@/lib/core/time';
import { GATE_MEASURES, type GatedMeasure, type GateMeasure, type ReleaseGate } from './replies';
import { evidenceOfRise, evidenceUnderRate, evidenceUnderRatio } from './sequential-test';
import { type GateEvidence, type Trials, trialsOf } from './trials';

interface Rule {
  /** Its part of the 5% of identical releases that may be called worse. */
  alpha: number;
  /** A rate under this is fine, whatever the baseline's: none can be shown to be under twice zero. */
  floor: number;
  /** For a measure that a pass must prove: its floor in words. The others have cases only when something goes wrong. */
  floorText?: string;
}

const RULES: Record<GateMeasure, Rule> = {
  operations: { alpha: 0.02, floor: 0.01, floorText: '1%' },
  outage_rate: { alpha: 0.01, floor: 1, floorText: '1 per agent-hour' },
  agents_offline: { alpha: 0.01, floor: 0.01 },
  slow_returns: { alpha: 0.005, floor: 0.1 },
  session_opens: { alpha: 0.005, floor: 0.1 },
};

/** For each of the two ways to pass. Measures need not share it, since all of them must pass. */
const PASS_ALPHA = 0.025;
/** A release may start in the middle of a burst. */
const LEAST_MINUTES = 3;

type Ruling = Pick<GatedMeasure, 'verdict' | 'reason'>;
const undecided = (reason: string): Ruling => ({ verdict: 'too_little_data', reason });

/**
 * Each release may have bursts like the other's, and only have been spared them so far. But however long the baseline's
 * were, a release that shows none keeps one independent case for each minute, or a broken one would never be stopped.
 */
function worthOf({ a, b }: Pair<Trials>, minutes: number): Pair<Sample> {
  const borrowed = Math.min(a.effect, Math.max(b.k, b.n) / minutes);
  return { a: discount(a, Math.max(a.effect, b.effect)), b: discount(b, Math.max(b.effect, borrowed)) };
}

function rule(measure: GateMeasure, trials: Pair<Trials>, minutes: number): Ruling {
  const { alpha, floor, floorText } = RULES[measure];
  const { a, b } = trials;
  if (b.n === 0) {
    return floorText && (a.n > 0 || b.k > 0)
      ? undecided('The release has no data yet.')
      : { verdict: 'not_exercised', reason: 'There is nothing to count.' };
  }
  if (minutes < LEAST_MINUTES) return undecided(`The release has run for under ${LEAST_MINUTES} minutes.`);
  const worth = worthOf(trials, minutes);
  if (a.n > 0 && !b.isBrief && worth.b.k >= MIN_BAD && evidenceOfRise(worth) >= 1 / alpha) {
    return { verdict: 'worse', reason: 'The rise is too large to be chance.' };
  }

  const baseline = a.n > 0 ? a.k / a.n : 0;
  // A share cannot always double, so its odds do.
  const times = measure === 'outage_rate' ? 2 : 2 / (1 + baseline);
  if (b.k / b.n > Math.max(floor, times * baseline))
    return undecided('It looks worse, but that may be chance or a burst.');
  if (!floorText) return { verdict: 'no_clear_change', reason: 'It does not look worse.' };
  if (b.isBrief) return undecided('The release has not been active for long enough.');
  if (a.n > 0 && evidenceUnderRatio(worth, times) >= 1 / PASS_ALPHA) {
    return { verdict: 'no_worse', reason: 'It is clearly under twice the baseline.' };
  }
  return evidenceUnderRate(worth.b, floor) >= 1 / PASS_ALPHA
    ? { verdict: 'no_worse', reason: `It is clearly under ${floorText}.` }
    : undecided('It may still be twice the baseline.');
}

/** Whether `b`, which has run for this range, may roll out. It may be asked again and again as the evidence grows. */
export function decide(evidence: Pair<GateEvidence>, { from, to }: Range): Pick<ReleaseGate, 'verdict' | 'measures'> {
  const all = mapPair(evidence, (side) => trialsOf(side, to));
  const measures = GATE_MEASURES.map((measure): GatedMeasure => {
    const trials = mapPair(all, (side) => side[measure]);
    return { measure, ...mapPair(trials, ({ k, n }) => ({ k, n })), ...rule(measure, trials, (to - from) / MINUTE) };
  });
  const verdict = (['worse', 'too_little_data', 'no_worse'] as const).find((one) =>
    measures.some((measure) => measure.verdict === one),
  );
  return { verdict: verdict ?? 'too_little_data', measures };
}
