import {
  causesOf,
  earliest,
  isOpen,
  isUnmuted,
  type MemberCount,
  resolutionOf,
  sizeOf,
} from '@/lib/alerting/incidents/member-counts';
import type { Resolution } from '@/lib/alerting/incidents/vocabulary';
import { HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { type Concern, hears, type Limits } from './hears';
import type { Reason } from './reasons';

const UPDATE_EVERY = 5 * MINUTE;
const REMIND_EVERY = 4 * HOUR;
const AFTER_BACKLOG = 10 * SECOND;

interface Waits {
  group_wait_s: number;
  escalate_after_s: number | null;
}

export interface Situation {
  incident: Pick<Concern, 'env' | 'kind' | 'owner'> & { openedAt: number; acknowledged: boolean; round: number };
  /** All of its members, with the workspaces that the channel names kept apart. */
  memberCounts: readonly MemberCount[];
  channel: Limits & Waits & { mirrorsState: boolean };
  /** An earlier message has reached nobody yet. */
  backlog: boolean;
}

/** What the channel has been told. */
export interface NotificationState {
  round: number;
  acknowledged: boolean;
  /** Differs when there is news. */
  digest: string;
  toldAt: number;
  pagedAt: number;
  causes: string[];
  size: number;
  openedSeq: number;
  pagedSeq: number;
}

export interface Decision {
  reason: Reason;
  /** What the message describes. It is empty if the channel's limits no longer take in any of the incident. */
  part: MemberCount[];
  newCauses: string[];
  resolution: Resolution | null;
  /** Once the message is in the outbox. Null after the last. */
  state: NotificationState | null;
}

/** When a channel is first told of a part that `began` then. */
export const firstMessageAt = (channel: Waits, began: number, openedAt: number): number =>
  Math.max(began + channel.group_wait_s * SECOND, openedAt + (channel.escalate_after_s ?? 0) * SECOND);

/** The message that a channel is owed now, or else when to ask again if nothing changes. */
export function decide(
  { incident, memberCounts, channel, backlog }: Situation,
  state: NotificationState | null,
  now: number,
  seq: number,
): Decision | { askAt: number } {
  const { acknowledged, round } = incident;
  const takes = ({ workspace_id }: MemberCount, kind = incident.kind): boolean =>
    hears(channel, { ...incident, kind, workspace_id, muted: false });
  const inScope = memberCounts.filter((counted) => takes(counted));
  const unmuted = inScope.filter(isUnmuted);
  // One burst of a defect is one page, wherever the defect itself is heard.
  const firing = unmuted.filter((counted) => counted.firing && !(counted.inhibited && takes(counted, 'defect')));
  const causes = causesOf(unmuted).map(({ cause }) => cause);
  const size = sizeOf(unmuted);
  const gaveUp = sizeOf(firing.filter(({ plight }) => plight === 'gave_up'));
  const digest = [sizeOf(firing), gaveUp, ...(channel.workspaces ? [] : [size])].join(' ');
  // Only what is said while nobody has acknowledged is sure to reach a person.
  const told = [...new Set([...(state?.causes ?? []), ...(acknowledged ? [] : causes)])];
  const message = { part: unmuted, newCauses: [], resolution: null };
  const page = (reason: Reason): Decision => ({
    ...message,
    reason,
    state: {
      round,
      digest,
      size,
      causes: told,
      acknowledged: false,
      toldAt: now,
      pagedAt: now,
      openedSeq: state?.openedSeq ?? seq,
      pagedSeq: seq,
    },
  });
  const wait = (askAt = Number.POSITIVE_INFINITY): { askAt: number } => ({ askAt });

  if (!state) {
    if (firing.length === 0 || (acknowledged && channel.escalate_after_s !== null)) return wait();
    const began = earliest(unmuted.filter(isOpen).map(({ joined_at }) => joined_at));
    const dueAt = firstMessageAt(channel, began, incident.openedAt);
    return now >= dueAt ? page('opened') : wait(dueAt);
  }

  // A mute ends nothing: what the channel has heard of stays its own until it is really over.
  const heard = inScope.filter((counted) => isUnmuted(counted) || (counted.muted_seq ?? 0) > state.openedSeq);
  const said = unmuted.length > 0 ? unmuted : heard;
  if (!heard.some(isOpen)) {
    const ended = heard.filter(({ left_seq }) => left_seq >= state.openedSeq);
    const resolution = ended.length > 0 ? resolutionOf(ended) : 'rule_changed';
    return { ...message, reason: 'resolved', part: ended.length > 0 ? said : [], resolution, state: null };
  }
  if (!acknowledged && firing.length > 0) {
    const known = new Set(state.causes);
    const newCauses = causesOf(firing).flatMap(({ cause }) => (known.has(cause) ? [] : cause));
    if (firing.some(({ unmuted_seq }) => unmuted_seq > state.pagedSeq)) return { ...page('unmuted'), newCauses };
    // A mute since the last page may have taken away more than has joined.
    const hasGrown = size > state.size || unmuted.some(({ joined_seq }) => joined_seq > state.pagedSeq);
    if (round > state.round && hasGrown) return { ...page('doubled'), newCauses };
    if (newCauses.length > 0) return { ...page('new_cause'), newCauses };
  }
  if (channel.mirrorsState && acknowledged && !state.acknowledged)
    return { ...message, reason: 'acknowledged', part: said, state: { ...state, acknowledged } };
  if (firing.length === 0) return wait();

  const remindAt = acknowledged ? Number.POSITIVE_INFINITY : state.pagedAt + REMIND_EVERY;
  const dueAt = Math.max(state.toldAt + UPDATE_EVERY, digest === state.digest ? remindAt : 0);
  if (now < dueAt) return wait(dueAt);
  // A receiver that comes back after a night should get the latest news, not every step of the way.
  if (backlog) return wait(now + AFTER_BACKLOG);
  return now >= remindAt
    ? page('reminder')
    : { ...message, reason: 'changed', state: { ...state, digest, toldAt: now } };
}
