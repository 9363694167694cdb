import { HOUR, MINUTE } from '@/lib/core/time';
import type { Entry } from '@/lib/ingest/prepare/entry';
import { noReasons, type Reasons } from './reasons';
import { WANTED_FIELDS } from './wanted-fields';

/** An event older than this on arrival is history being imported, and no part of a rhythm. */
const PRESENT_WITHIN = HOUR;

export type Volume = Record<'accepted' | 'duplicates' | 'ignored' | 'rejected' | 'refused' | 'truncated', number>;
/** As stored: the volume, `timed` and `lag_ms` for the mean lag, and `missing:FIELD` out of `wanted:FIELD`. */
export type StoredCounts = Partial<Record<string, number>>;

/** What one sender did within one minute, since the last flush. */
export interface SenderCounts extends Volume {
  env: string;
  keyId: string;
  service: string;
  endpoint: string;
  firstAt: number;
  lastAt: number;
  isPresent: boolean;
  timed: number;
  lagMs: number;
  maxLagMs: number;
  /** In the order of `WANTED_FIELDS`. */
  fields: { wanted: number; missing: number }[];
  reasons: Reasons;
}

export function emptyCounts(
  sender: Pick<SenderCounts, 'env' | 'keyId' | 'service' | 'endpoint'>,
  time: number,
): SenderCounts {
  return {
    ...sender,
    firstAt: time,
    lastAt: time,
    isPresent: false,
    timed: 0,
    lagMs: 0,
    maxLagMs: 0,
    accepted: 0,
    duplicates: 0,
    ignored: 0,
    rejected: 0,
    refused: 0,
    truncated: 0,
    fields: WANTED_FIELDS.map(() => ({ wanted: 0, missing: 0 })),
    reasons: noReasons(),
  };
}

export function addAccepted(counts: SenderCounts, entry: Entry, arrival: number): void {
  const lag = arrival - entry.time;
  counts.accepted += 1;
  counts.isPresent ||= lag < PRESENT_WITHIN;
  if (entry.sentTime !== 0) {
    counts.timed += 1;
    counts.lagMs += lag;
    counts.maxLagMs = Math.max(counts.maxLagMs, lag);
  }
  counts.fields.forEach((field, index) => {
    const missing = WANTED_FIELDS[index]?.isMissing(entry);
    if (missing !== undefined) field.wanted += 1;
    if (missing) field.missing += 1;
  });
}

export function toStored(counts: SenderCounts): [name: string, count: number][] {
  const { accepted, duplicates, ignored, rejected, refused, truncated, timed, lagMs } = counts;
  const stored = Object.entries({ accepted, duplicates, ignored, rejected, refused, truncated, timed, lag_ms: lagMs });
  counts.fields.forEach(({ wanted, missing }, index) => {
    const field = WANTED_FIELDS[index]?.field;
    stored.push([`wanted:${field}`, wanted], [`missing:${field}`, missing]);
  });
  return stored.filter(([, count]) => count > 0);
}

export const minuteBit = ({ isPresent, firstAt }: SenderCounts): bigint =>
  isPresent ? 1n << BigInt(59 - Math.floor((firstAt % HOUR) / MINUTE)) : 0n;
