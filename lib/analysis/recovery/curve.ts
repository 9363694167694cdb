import { burstSizes, designEffect } from '@/lib/analysis/bursts/design-effects';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { codeOf, countAgents, countEnded, LONGEST_MS, type Outages } from './outage-columns';
import { rateOf } from './rate';
import type { Curve } from './replies';

const STEPS = [1, 2, 3, 5, 7, 10, 15, 20, 30, 45];

/** The same for every curve, so that two can be laid over each other. */
const TIMES = [
  ...STEPS.map((seconds) => seconds * SECOND),
  ...STEPS.map((minutes) => minutes * MINUTE),
  ...[1, 1.5, 2, 3, 4, 6, 8, 12, 18].map((hours) => hours * HOUR),
  ...[1, 2, 3, 5, 7].map((days) => days * DAY),
];

/** At equal times, an open outage is still at risk when the others end. */
const [RECOVERED, ENDED, OPEN, RESULTS] = [0, 1, 2, 3];
/** A product of many shares may miss an exact half by a hair. */
const ROUNDING = 1e-9;

/**
 * The Kaplan-Meier estimate of the share of outages that are over, and the Aalen-Johansen estimate of the share that
 * recovered unaided. An open outage counts for as long as it has lasted. The band is Wilson's 95% interval for Peto's
 * effective number of outages, which falls as open ones drop out, divided by the design effect of their bursts.
 */
export function curveOf(outages: Outages, now: number): Curve {
  const { starts, lengths, endings } = outages;
  const sizes = burstSizes(starts);
  const effect = designEffect(sizes);
  const [open, unaided] = [codeOf('open'), codeOf('recovered')];
  const results = starts
    .map((start, index) => {
      const ms = endings[index] === open ? Math.min(Math.max(now - start, 0), LONGEST_MS) : (lengths[index] ?? 0);
      const isOpen = endings[index] === open || ms === LONGEST_MS;
      return ms * RESULTS + (isOpen ? OPEN : endings[index] === unaided ? RECOVERED : ENDED);
    })
    .sort();

  let [done, lasting, recovered, effective] = [0, 1, 0, starts.length];
  const reached: { median_ms: number | null; p90_ms: number | null } = { median_ms: null, p90_ms: null };
  /** Takes in the outages that ended by `time`, and the open ones that are younger. */
  function advanceTo(time: number): void {
    for (let result = results[done]; result !== undefined && result < time * RESULTS + OPEN; result = results[++done]) {
      const atRisk = results.length - done;
      if (result % RESULTS === OPEN) {
        effective *= 1 - 1 / atRisk;
        continue;
      }
      if (result % RESULTS === RECOVERED) recovered += lasting / atRisk;
      lasting *= 1 - 1 / atRisk;
      if (lasting <= 0.5 + ROUNDING) reached.median_ms ??= Math.floor(result / RESULTS);
      if (lasting <= 0.1 + ROUNDING) reached.p90_ms ??= Math.floor(result / RESULTS);
    }
  }
  // Once the last one is an open outage that has not lasted so long, nothing is known.
  function band(share: number): Curve['points'][number]['over'] {
    const n = effective / effect;
    const value = Math.min(share, 1);
    const { low, high } = rateOf(value * n, n);
    return { value: n > 0 ? value : null, low, high };
  }
  const points = TIMES.map((after_ms) => {
    advanceTo(after_ms);
    return { after_ms, at_risk: results.length - done, over: band(1 - lasting), recovered: band(recovered) };
  });
  advanceTo(LONGEST_MS);
  return {
    total: starts.length,
    open: countEnded(outages, 'open'),
    agents: countAgents(outages),
    bursts: sizes.length,
    ...reached,
    points,
  };
}
