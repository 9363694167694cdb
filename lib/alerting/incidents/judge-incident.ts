import { isOpen, isUnmuted, type MemberCount, resolutionOf, sizeOf } from './member-counts';
import type { Resolution } from './vocabulary';

export interface Acknowledgement {
  size: number;
  seq: number;
}

export interface Judgement {
  resolution: Resolution | null;
  /** Why its acknowledgement no longer covers what is happening. */
  pagesAgain: 'doubled' | 'unmuted' | null;
  /** A mute, if all that keeps it open is muted. */
  mute: number | null;
}

/** What its members mean for an open incident. Muted ones keep it open, and do nothing else. */
export function judgeIncident(memberCounts: readonly MemberCount[], acknowledged: Acknowledgement | null): Judgement {
  const open = memberCounts.filter(isOpen);
  if (open.length === 0) return { resolution: resolutionOf(memberCounts), pagesAgain: null, mute: null };
  const mute = open.some(isUnmuted) ? null : (open[0]?.mute ?? null);
  const unmuted = memberCounts.filter(isUnmuted);
  const firing = unmuted.filter((counted) => counted.firing);
  if (!acknowledged || firing.length === 0) return { resolution: null, pagesAgain: null, mute };
  const hasOutlasted = firing.some(({ unmuted_seq }) => unmuted_seq > acknowledged.seq);
  const hasDoubled = sizeOf(unmuted) >= 2 * acknowledged.size;
  return { resolution: null, pagesAgain: hasOutlasted ? 'unmuted' : hasDoubled ? 'doubled' : null, mute };
}
