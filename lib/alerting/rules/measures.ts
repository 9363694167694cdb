import { type SQL, sql } from 'drizzle-orm';
import { array } from '@/db/sql';
import { FAULTS } from '@/lib/analysis/classify/vocabulary';
import type { Metric } from '@/lib/analysis/rollups/keys';
import { formatCount } from '@/lib/core/text/count';
import type { RateRule } from './replies';

export interface Counts {
  total: number;
  failed: number;
}

/** A share of failures, and how to count it. */
export interface Measure {
  kind: 'session_opens' | 'operations';
  event: string;
  /** The outcome that is evidence of health. */
  good: string;
  /** The metric that counts every event, and the one in which keys that start with `heads` count the failed. */
  all: Metric;
  failures: Metric;
  heads: readonly string[];
  /** The greatest share of failures that a rule allows, in percent. */
  allowed: (rule: RateRule) => number;
  title: string;
  describe: (counts: Counts) => string;
  limit: (rule: RateRule) => string;
}

export const SESSION_OPENS: Measure = {
  kind: 'session_opens',
  event: 'document_session_open_retry',
  good: 'recovered',
  all: 'session_open',
  failures: 'session_open',
  heads: ['exhausted'],
  allowed: ({ percent }) => 100 - percent,
  title: 'Session opens are not recovering',
  describe: ({ total, failed }) =>
    `${formatCount(total - failed)} of ${formatCount(total)} retried session opens recovered`,
  limit: ({ percent }) => `The alert threshold is ${percent}% recovered.`,
};

export const OPERATIONS: Measure = {
  kind: 'operations',
  event: 'workspace_operation',
  good: 'success',
  all: 'operation',
  failures: 'failure',
  heads: FAULTS,
  allowed: ({ percent }) => percent,
  title: 'Operations are failing',
  describe: ({ total, failed }) => `${formatCount(failed)} of ${formatCount(total)} operations failed`,
  limit: ({ percent }) => `The alert threshold is ${percent}% failed.`,
};

/** 100 - 99.9 is not quite 0.1, and a share that is exactly on the threshold is not past it. */
const ROUNDING = 1e-9;

export const isPast = ({ total, failed }: Counts, allowed: number): boolean =>
  total > 0 && (100 * failed) / total > allowed + ROUNDING;

/** How many events show a recovery: as many as one failure would be allowed among, within reason. */
export const enoughFor = (allowed: number): number => Math.min(200, Math.max(10, Math.ceil(100 / allowed - ROUNDING)));

/** A condition on a row of `events`. */
export const hasFailed = ({ failures, heads }: Measure): SQL => sql`exists (select from unnest(rollup_keys) rollup
  where split_part(rollup, ':', 1) = ${failures} and split_part(rollup, ':', 2) = any(${array(heads, 'text')}))`;
