import type { Range } from '@/lib/core/time';

export const DOWN_KINDS = ['outage', 'stalled', 'missing'] as const;

/** A due run is a moment, and has no length. */
export const RUN_KINDS = ['run', 'missed_run'] as const;

/** `unknown` is a silence in which Rollcall refused the agent's key. It is neither up nor down, and a pool has not lost it. */
export const SPAN_KINDS = ['online', 'unknown', ...DOWN_KINDS, ...RUN_KINDS] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

export interface Span extends Range {
  kind: SpanKind;
  /** Every span of down time has one, and no other has. */
  cause?: string;
  release?: string | null;
}

/** The cause of a pool's own down time. */
export const SHORT = 'short';

export const ROW_KINDS = ['group', 'owner', 'workspace'] as const;
export type RowKind = (typeof ROW_KINDS)[number];

export const RANKINGS = ['cause', 'incident', 'release', 'agent'] as const;
export type Ranking = (typeof RANKINGS)[number];
