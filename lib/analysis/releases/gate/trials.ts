import { burstSizes, designEffect, type Sample, totalOf, windowEffect } from '@/lib/analysis/bursts/design-effects';
import type { Evidence } from '@/lib/analysis/releases/read-evidence';
import { chunks, groupBy, sum } from '@/lib/core/collections';
import { MINUTE } from '@/lib/core/time';
import type { GateMeasure } from './replies';

/** An agent that is offline for this long counts as one that stayed offline. No release passes in less time. */
export const LONG_OUTAGE = 5 * MINUTE;
/** In fewer windows, one burst cannot be told from a steady rate. Each is 10 seconds or more. */
const LEAST_WINDOWS = 9;
const FEWEST_PARTS = 5;
const OUTAGE_WINDOWS = 10;

export interface GateEvidence extends Evidence {
  /** The agents that run the release now, host by host, and how many of them stayed offline, stall or keep crashing. */
  hosts: Sample[];
}

/** One release's bad cases in one measure. */
export interface Trials extends Sample {
  /** How many cases are worth one independent case. */
  effect: number;
  /** Too short a time was seen for any verdict. */
  isBrief?: boolean;
}

/** A burst may last for many windows, so they are also tried in twos, in fours and so on. */
function inWindows(all: readonly Sample[]): Trials {
  const windows = all.filter(({ n }) => n > 0);
  let effect = windowEffect(windows);
  for (let size = 2; windows.length / size >= FEWEST_PARTS; size *= 2) {
    effect = Math.max(effect, windowEffect(chunks(windows, size).map(totalOf)));
  }
  return { ...totalOf(windows), effect, isBrief: windows.length < LEAST_WINDOWS };
}

/** The variance over the mean of how many outages each of `parts` had: 1 by chance, and all of them if one had all. */
function dispersion(sizes: readonly number[], parts: number): number {
  if (sizes.length === 0 || parts < 2) return 1;
  return Math.max(1, (designEffect(sizes) * parts - sum(sizes, (size) => size)) / (parts - 1));
}

const sizesBy = <Item>(items: readonly Item[], keyOf: (item: Item) => number): number[] =>
  [...groupBy(items, keyOf).values()].map(({ length }) => length);

/** Outages may bunch in time, or in one agent. */
function outageRate({ outages, hours, ran, agents }: GateEvidence): Trials {
  const [from, to] = ran ? [Date.parse(ran.from), Date.parse(ran.to)] : [0, 0];
  const width = Math.max(LONG_OUTAGE / 2, (to - from) / OUTAGE_WINDOWS);
  const windows = Math.ceil((to - from) / width);
  const inTime = sizesBy(outages, ({ started_at }) => Math.min(windows - 1, Math.floor((started_at - from) / width)));
  const byAgent = sizesBy(outages, ({ agent }) => agent);
  const effect = Math.max(dispersion(inTime, windows), dispersion(byAgent, agents));
  return { k: outages.length, n: hours, effect, isBrief: to - from < LONG_OUTAGE };
}

function slowReturns({ outages }: GateEvidence, now: number): Trials {
  const due = outages.filter(({ started_at }) => started_at <= now - MINUTE);
  const quick = due.filter(({ ending, length_ms }) => ending === 'recovered' && (length_ms ?? 0) <= MINUTE);
  const effect = designEffect(burstSizes(due.map(({ started_at }) => started_at)));
  return { k: due.length - quick.length, n: due.length, effect };
}

export function trialsOf(evidence: GateEvidence, now: number): Record<GateMeasure, Trials> {
  const { windows, hosts } = evidence;
  return {
    operations: inWindows(windows.map(({ operations, successes }) => ({ k: operations - successes, n: operations }))),
    outage_rate: outageRate(evidence),
    agents_offline: { ...totalOf(hosts), effect: designEffect(hosts.map(({ k }) => k).filter((k) => k > 0)) },
    slow_returns: slowReturns(evidence, now),
    session_opens: inWindows(windows.map(({ opens }) => ({ k: opens.n - opens.k, n: opens.n }))),
  };
}
