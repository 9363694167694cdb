import { z } from 'zod';
import type { Columns } from '@/db/sql';
import type { Range } from '@/lib/core/time';

/**
 * What the fold saw of an agent besides outages, before any group's rules.
 * - `stopped` and `retired` last until its next signal that counts.
 * - `refused` is a silence in which Rollcall refused its key.
 * - `paused` is a time without progress, which is a stall only if its group says so.
 * - `run` is the life of an instance that ended in a stop.
 * - `failed_stop` runs from such a stop to the crash that followed it.
 */
const RAW_KINDS = ['stopped', 'retired', 'refused', 'paused', 'run', 'failed_stop'] as const;

export interface RawSpan extends Range {
  kind: (typeof RAW_KINDS)[number];
  release?: string | null;
  /** Of a pause: when the agent last made progress, and the most `no_progress_ms` that it reported. */
  progressAt?: number | null;
  longestMs?: number | null;
}

export const RAW_SPAN: Columns<RawSpan & { agent: number }> = {
  agent: ['int', ({ agent }) => agent],
  kind: ['text', ({ kind }) => kind],
  started_at: ['bigint', ({ from }) => from],
  ended_at: ['bigint', ({ to }) => to],
  release: ['text', ({ release }) => release],
  progress_at: ['bigint', ({ progressAt }) => progressAt],
  longest_ms: ['bigint', ({ longestMs }) => longestMs],
};

export const rawSpanRow = z.object({
  agent: z.number(),
  kind: z.enum(RAW_KINDS),
  from: z.number(),
  to: z.number(),
  release: z.string().nullable(),
  progressAt: z.number().nullable(),
  longestMs: z.number().nullable(),
});
