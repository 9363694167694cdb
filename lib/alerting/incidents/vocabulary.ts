import { MINUTE } from '@/lib/core/time';

/** How long agents must be back or stopped before their incident resolves. */
export const RECOVERED_AFTER = 2 * MINUTE;
/** How long an incident takes in new trouble. Incidents that begin this close together are linked. */
export const GATHER_FOR = 5 * MINUTE;

export const INCIDENT_KINDS = [
  'agents',
  'session_opens',
  'operations',
  'defect',
  'need',
  'quiet_sender',
  'overload',
] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];

/** An acknowledged incident is still open. */
export const INCIDENT_STATUSES = ['open', 'resolved'] as const;

/** Where members ended in several ways, the first that one of them had is the incident's. */
export const RESOLUTIONS = ['closed', 'rule_changed', 'ended', 'recovered'] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

/** How a member left. `moved` is to another owner's incident. */
export const ENDINGS = [...RESOLUTIONS, 'moved'] as const;
export type Ending = (typeof ENDINGS)[number];

/** The flags that open an incident. */
export const PAGING_FLAGS = ['crash_loop', 'flapping', 'intermittent'] as const;

/** The cause of a pool that has too few agents online. */
export const SHORT = 'short';

export const LOG_KINDS = ['opened', 'acknowledged', 'doubled', 'muted', 'unmuted', 'note', 'resolved'] as const;
export type LogKind = (typeof LOG_KINDS)[number];

export const LOG_WORDS: Record<LogKind, string> = {
  opened: 'Opened',
  acknowledged: 'Acknowledged',
  doubled: 'Doubled in size since it was acknowledged',
  muted: 'Muted',
  unmuted: 'No longer muted',
  note: 'Note',
  resolved: 'Resolved',
};

/** What an incident's agents are doing, by what it asks of a person. */
export const PLIGHTS = [
  'gave_up',
  'not_retrying',
  'retrying',
  'failed',
  'silent',
  'missing',
  'stalled',
  ...PAGING_FLAGS,
  'unknown',
  'back',
  'gone',
] as const;
export type Plight = (typeof PLIGHTS)[number];

export const PLIGHT_NAMES: Record<Plight, string> = {
  gave_up: 'gave up',
  // Some senders never report their retries.
  not_retrying: 'with no retry reported',
  retrying: 'retrying',
  failed: 'crashed',
  silent: 'silent',
  missing: 'missing',
  stalled: 'stalled',
  crash_loop: 'in a crash loop',
  flapping: 'flapping',
  intermittent: 'intermittent',
  unknown: 'not observed',
  back: 'back online',
  gone: 'stopped or retired',
};

/** An incident's agents that are meant to be running and are not known to be online. */
export const countNotBack = ({ size, plights }: { size: number; plights: Record<Plight, number> }): number =>
  size - plights.back - plights.gone;
