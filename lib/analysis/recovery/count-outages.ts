import { burstSizes, designEffect } from '@/lib/analysis/bursts/design-effects';
import { SECOND } from '@/lib/core/time';
import type { CountedOutage } from './outage-days';
import { adjustedRateOf } from './rate';
import type { Figures, OutageRate } from './replies';

/** How many began before `time`. Here and below, outages are oldest first. */
const countBefore = (outages: readonly CountedOutage[], time: number): number =>
  outages.findLastIndex(({ start }) => start < time) + 1;

/** The outages of each slot between ascending `edges`. */
export function inSlots(outages: readonly CountedOutage[], edges: readonly number[]): CountedOutage[][] {
  let next = 0;
  return edges.slice(1).map((end) => {
    const first = next;
    while ((outages[next]?.start ?? end) < end) next++;
    return outages.slice(first, next);
  });
}

export function outageFigures(outages: readonly CountedOutage[], now: number): Figures['outages'] {
  const endings = { recovered: 0, restarted: 0, stopped: 0, open: 0 };
  const agents = new Set<number>();
  for (const { ending, agent } of outages) {
    endings[ending]++;
    agents.add(agent);
  }
  const starts = outages.map(({ start }) => start);
  const allSizes = burstSizes(starts);

  function rateAmong(n: number, withinMs: number): OutageRate {
    const sizes = n === outages.length ? allSizes : burstSizes(starts.slice(0, n));
    let [k, no_instance_id] = [0, 0];
    for (const { ending, length, noInstanceId } of outages.slice(0, n)) {
      if (ending === 'recovered' && length <= withinMs) k++;
      if (noInstanceId) no_instance_id++;
    }
    return { ...adjustedRateOf(k, n, designEffect(sizes)), bursts: sizes.length, no_instance_id };
  }
  // An outage too young to have had its T seconds is left out of both k and n, however it has ended so far.
  const back = (seconds: number): OutageRate =>
    rateAmong(countBefore(outages, now - seconds * SECOND + 1), seconds * SECOND);
  return {
    ...{ total: outages.length, ...endings, agents: agents.size },
    rate: rateAmong(outages.length, Number.POSITIVE_INFINITY),
    within: { 60: back(60), 300: back(300), 1800: back(1800) },
  };
}
