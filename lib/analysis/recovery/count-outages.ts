import { burstSizes, designEffect } from '@/lib/analysis/bursts/design-effects';
import { SECOND } from '@/lib/core/time';
import { codeOf, countAgents, countBefore, countEnded, LONGEST_MS, type Outages } from './outage-columns';
import { adjustedRateOf } from './rate';
import type { Figures, OutageRate } from './replies';

const RECOVERED = codeOf('recovered');

export function outageFigures(outages: Outages, now: number): Figures['outages'] {
  const { starts, lengths, endings, unnamed } = outages;
  const burstsOf = (n: number): { bursts: number; effect: number } => {
    const sizes = burstSizes(starts.subarray(0, n));
    return { bursts: sizes.length, effect: designEffect(sizes) };
  };
  const ofAll = burstsOf(starts.length);

  /** Among the first `n`. */
  function rateAmong(n: number, withinMs: number): OutageRate {
    const { bursts, effect } = n === starts.length ? ofAll : burstsOf(n);
    let [k, no_instance_id] = [0, 0];
    for (let index = 0; index < n; index++) {
      if (endings[index] === RECOVERED && (lengths[index] ?? 0) <= withinMs) k++;
      no_instance_id += unnamed[index] ?? 0;
    }
    return { ...adjustedRateOf(k, n, effect), bursts, no_instance_id };
  }
  // An outage too young to have had its T seconds is left out of both k and n, however it has ended so far.
  const back = (seconds: number): OutageRate =>
    rateAmong(countBefore(outages, now - seconds * SECOND + 1), seconds * SECOND);
  return {
    total: starts.length,
    recovered: countEnded(outages, 'recovered'),
    restarted: countEnded(outages, 'restarted'),
    stopped: countEnded(outages, 'stopped'),
    open: countEnded(outages, 'open'),
    agents: countAgents(outages),
    rate: rateAmong(starts.length, LONGEST_MS),
    within: { 60: back(60), 300: back(300), 1800: back(1800) },
  };
}
