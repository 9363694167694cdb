import type { Away } from '@/lib/agents/group-rules/rules';
import type { Ending } from './vocabulary';

export const DEFAULT_INTERVAL_MS = 30_000;
export const OVERDUE_INTERVALS = 3;
export const STUCK_INTERVALS = 4;
export const FLAPPING_OUTAGES = 4;

export interface Cause {
  reason?: string;
  status?: number;
}

export interface CauseCount extends Cause {
  count: number;
  /** It stands for reasons that were too many to keep apart. */
  mixed?: true;
}

/** A run of failed signals. */
export interface Failures {
  startedAt: number;
  /** False while it is one failed heartbeat, which may yet be a blip. */
  confirmed: boolean;
  /** The instance whose return makes it `recovered`. */
  instance: string;
  service?: string;
  release?: string;
  attempts: number;
  gaveUp: boolean;
  /** Of the first and the latest failed signal that named a cause. */
  first: Cause;
  last: Cause;
}

/** A stretch of an outage in which the agent kept reporting, and the silence or crash that ended it. */
export interface Part extends Failures {
  quiet?: { lastAt: number; from: number; crash?: true };
}

export interface Outage extends Failures {
  causes: CauseCount[];
  /** When it last reported again after a silence or a crash. */
  resumedAt?: number;
  /** Only once it has held a silence or a crash. */
  parts?: Part[];
}

export interface EndedOutage extends Failures, Pick<Outage, 'parts'> {
  endedAt: number | null;
  ending: Ending;
  /** The instance that was accepted. */
  endedBy?: string;
}

export interface Instance {
  id: string;
  firstAt: number;
  lastAt: number;
  acceptedAt?: number;
  /** The latest generation, and when a signal of it last counted. */
  generation?: number;
  generationAt?: number;
  /** It has sent a stop, or crashed. */
  stopped?: true;
  crashed?: true;
  /** When it did, unless it has come back since. */
  stoppedAt?: number;
}

/** All that the fold remembers about an agent. Stored as JSON, so a change here is a change of format. */
export interface AgentState {
  /** The time of the latest signal folded, stale ones included; -1 before the first. */
  through: number;
  /** Signals folded since the last checkpoint. */
  unsaved: number;
  firstAt?: number;
  /** The latest signal that counted. Only a crash has an `exitCode`. */
  last?: { at: number; instance: string; generation?: number; stop?: true; exitCode?: number };
  acceptedAt?: number;
  /** When a new instance last ended a retirement. */
  revivedAt?: number;
  /** When it last came online or stopped. */
  since?: number;
  /** When it first reported, or last reported again after a stop or a crash. */
  startedAt?: number;
  /** When its current release interval began. It runs to the last signal. */
  releaseSince?: number;
  intervalMs: number;
  host?: string;
  service?: string;
  release?: string;
  labels?: Record<string, string>;
  skewMs?: number;
  outage?: Outage;
  /** When its latest outages began; as many as `flapping` needs. */
  starts: number[];
  /** The same for its ended outages without the time away, once that differs. */
  awakeStarts?: Record<Away, number[]>;
  instances: Instance[];
  /** When a newer instance was last accepted with an older one accepted after it. */
  duplicateAt?: number;
  duplicates?: [older: string, newer: string];
  reconnect?: { at: number; retryAt?: number };
  controlsDropped?: true;
  unverified?: true;
  /** A bit for each of its latest heartbeats, the newest lowest: set for a blip. */
  blips?: number;
  /** As its latest heartbeat gave it. */
  noProgressMs?: number;
  /** Long pauses that have ended, each shorter and later than the one before. */
  pauses?: { ms: number; until: number }[];
  /** The long pause that its latest heartbeat showed. */
  pause?: { from: number; progressAt: number; longestMs: number; release?: string };
}

export const newAgentState = (): AgentState => ({
  through: -1,
  unsaved: 0,
  intervalMs: DEFAULT_INTERVAL_MS,
  starts: [],
  instances: [],
});

/** Its process has stopped or crashed, so no heartbeat is due. */
export const hasExited = (last: AgentState['last']): boolean => last?.stop === true || last?.exitCode !== undefined;
