import { type Event, outcomeOf } from '@/lib/events/event';
import { MANY_ATTEMPTS } from '@/lib/events/vocabulary';

export type Metric = 'session_open' | 'operation';

/** The counts that an event adds one to, as `metric:key`. Stored, so a change here is a change of format. */
export function talliesOf(event: Event): `${Metric}:${string}`[] {
  if (event.event === 'document_session_open_retry') {
    return [`session_open:${outcomeOf(event)}:${Math.min(event.attempts, MANY_ATTEMPTS)}`];
  }
  return event.event === 'workspace_operation' ? [`operation:${event.outcome}`] : [];
}
