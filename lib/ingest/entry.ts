import type { Event } from '@/lib/events/event';

/** An event that is ready to store. */
export interface Entry {
  env: string;
  event: Event;
  /** Its final time. */
  time: number;
  /** Its time as sent, or 0 if it had none. */
  sentTime: number;
  /** Null for an event that is always new. */
  identity: string | null;
  digest: number;
  /** How far the sender's clock was ahead, when that was enough to flag. */
  skewMs: number | null;
}
