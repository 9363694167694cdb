import type { Refusal } from './refusal.js';
import type { Timings } from './settings.js';
import type { SupervisorStep } from './types.js';

export interface Connection<Session> {
  session: Session;
  /** Aborting it ends every loop and call of this generation. */
  scope: AbortController;
  /** Failed heartbeats in a row. */
  missedBeats: number;
  /** Failed heartbeats since any call succeeded. */
  silentBeats: number;
}

/** What the supervisor lends to its feeds. */
export interface Context<Session> extends Timings {
  life: AbortSignal;
  backoff(failures: number, refusal: Refusal): number;
  warn(error: unknown, step: SupervisorStep): void;
  /** Takes note of a failed call of the current connection, which may end it. */
  failed(error: unknown, step: SupervisorStep, session: Session): Refusal;
  reportControls(): void;
}
