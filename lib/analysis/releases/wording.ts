import { FAULTS } from '@/lib/analysis/classify/vocabulary';
import { HOUR, MINUTE, SECOND } from '@/lib/core/time';
import type { ComparedCause, ComparedRelease, Comparison, Difference, Figure } from './replies';
import type { Measure, Verdict } from './vocabulary';

/** The page and the exports share these words and roundings. */
export const VERDICT_NAMES: Record<Verdict, string> = {
  better: 'Better',
  worse: 'Worse',
  no_clear_change: 'No clear change',
  too_little_data: 'Too little data',
  not_exercised: 'Not exercised',
};

export const MEASURE_NAMES: Record<Measure, string> = {
  adoption: 'Adoption',
  successful_operations: 'Successful operations',
  failed_operations: 'Failed operations',
  session_open_recovery: 'Session-open recovery',
  outage_rate: 'Outages per 1,000 agent-hours',
  back_unaided: 'Back without a restart',
  back_within_60: 'Back within 1 min',
  back_within_300: 'Back within 5 min',
  back_within_1800: 'Back within 30 min',
  caller_mistakes: 'Caller errors',
};

export const PERCENTILES = [
  ['p50', 'Time until half are back'],
  ['p90', 'Time until 90% are back'],
] as const;

export type Unit = 'share' | 'rate';
export const unitOf = (measure: Measure): Unit => (measure === 'outage_rate' ? 'rate' : 'share');

/** One decimal below 100, and two digits below 1, so that a small number never reads as zero. */
export const amount = (value: number): string =>
  value.toLocaleString(
    'en-US',
    Math.abs(value) < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 },
  );

export const counted = (count: number, noun: string): string => `${amount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function valueText(value: number | null, unit: Unit): string {
  if (value === null) return 'No data';
  if (unit === 'rate') return amount(value);
  return value > 0.999 && value < 1 ? '>99.9%' : `${amount(value * 100)}%`;
}

export const countText = ({ k, n }: Figure, unit: Unit): string =>
  unit === 'rate' ? `${amount(k)} in ${amount(n)} h` : `${amount(k)} of ${amount(n)}`;

export const limitsText = ({ low, high }: Figure, unit: Unit): string =>
  low === null ? '' : `${valueText(low, unit)} to ${valueText(high, unit)}`;

export const noInstanceText = (count: number): string => `${amount(count)} with no instance_id`;

export const behindText = ({ behind }: Figure): string =>
  behind?.agents ? `${counted(behind.agents, 'agent')}, ${counted(behind.bursts, 'burst')}` : '';

export function differenceText({ value, low, high }: Difference, unit: Unit): [value: string, interval: string] {
  const signed = (part: number): string => {
    // Equal shares can differ in their last bits.
    const shown = Number((unit === 'share' ? part * 100 : part).toFixed(9));
    return `${shown > 0 ? '+' : shown < 0 ? '−' : ''}${amount(Math.abs(shown))}`;
  };
  return [`${signed(value)}${unit === 'share' ? ' points' : ''}`, `${signed(low)} to ${signed(high)}`];
}

export function percentileText({ outages, time_to_recover_ms }: ComparedRelease, which: 'p50' | 'p90'): string {
  const ms = time_to_recover_ms[which];
  if (ms === null) return outages.total === 0 ? 'No data' : 'Never reached';
  if (ms < 2 * MINUTE) return `${amount(ms / SECOND)} s`;
  return ms < 2 * HOUR ? `${amount(ms / MINUTE)} min` : `${amount(ms / HOUR)} h`;
}

/** One of the two releases may have none. */
export const serviceOf = ({ a, b }: Comparison): string | null => b.service ?? a.service;

/** Whether it is narrowed to groups, and so counts no operations. */
export const isOfGroups = ({ group, no_group, owner }: Comparison): boolean => no_group || (group ?? owner) !== null;

export const ONLY_AGENTS = 'Operations and session opens belong to no group, and are not counted.';

/** Tells apart causes of one label, with nothing private. */
export const shortFingerprint = ({ fingerprint }: ComparedCause): string => fingerprint.slice(0, 11);

export interface CauseList {
  key: 'remaining' | 'gone' | 'callers';
  title: string;
  causes: ComparedCause[];
}

export function causeLists({ causes }: Comparison): CauseList[] {
  const faults = causes.filter((cause) => FAULTS.includes(cause.class));
  return [
    { key: 'remaining', title: 'Causes that remain', causes: faults.filter(({ b }) => b.k > 0) },
    { key: 'gone', title: 'Causes not seen again', causes: faults.filter(({ b }) => b.k === 0) },
    {
      key: 'callers',
      title: 'Caller errors by cause',
      causes: causes.filter((cause) => !FAULTS.includes(cause.class)),
    },
  ];
}
