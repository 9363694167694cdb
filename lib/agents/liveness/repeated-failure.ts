import { type AgentState, OVERDUE_INTERVALS } from './agent-state';
import { CHECKED_AHEAD } from './checks';

// In a long outage, most heartbeats fail just as the one before did. They change no outage, span or incident, and
// working those out anew for each would take the CPU that paging needs just then.

/**
 * What its outage, its spans and incidents take from an agent that keeps failing; undefined for any other agent.
 * One that is nearly overdue may already count as silent somewhere.
 */
export function failureOf(state: AgentState, now: number): string | undefined {
  const { outage, pause, last, intervalMs, reconnect, release, labels } = state;
  if (!outage?.confirmed || outage.parts || pause || !last) return undefined;
  if (last.at + OVERDUE_INTERVALS * intervalMs < now + CHECKED_AHEAD) return undefined;
  return JSON.stringify([{ ...outage, causes: undefined }, last.instance, intervalMs, reconnect, release, labels]);
}
