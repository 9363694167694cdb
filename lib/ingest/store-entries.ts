import type { Db } from '@/db/sql';
import { groupBy } from '@/lib/collections';
import { type AgentEvent, isAgentEvent } from '@/lib/events/event';
import { advanceAgents } from '@/lib/liveness/advance-agents';
import { type AgentName, keyOf, lockOrCreateAgents } from '@/lib/liveness/agent-record';
import { toSignal } from '@/lib/liveness/signal';
import { claimIdentities, dropRepeats } from './claim-identities';
import type { Entry } from './entry';
import { insertSignals, type SignalEntry } from './insert-signals';
import { storeEvents } from './store-events';

/**
 * Stores a batch in a fixed number of statements, and returns the entries that were new.
 * Locks are always taken in this order: agents, identities, failure groups, needs, tallies.
 */
export async function storeEntries(tx: Db, batch: Entry[], clock: () => number): Promise<Set<Entry>> {
  const entries = dropRepeats(batch);
  const fromAgents = entries.filter((entry): entry is Entry & { event: AgentEvent } => isAgentEvent(entry.event));
  const agents = await lockOrCreateAgents(tx, fromAgents.map(nameOf), clock());
  const signals = fromAgents.map((entry): SignalEntry => {
    const agent = agents.get(keyOf(nameOf(entry)));
    if (!agent) throw new Error('An agent was removed while its signal was being stored.');
    return Object.assign(entry, { agent });
  });

  const now = clock();
  const stored = await claimIdentities(tx, entries, now);
  const offered = signals.filter((signal) => stored.has(signal));
  const inserted = await insertSignals(tx, offered);
  for (const signal of offered) if (!inserted.has(signal)) stored.delete(signal);

  const changes = [...groupBy(inserted, ({ agent }) => agent)].map(([agent, own]) => ({
    agent,
    signals: own.map(toSignal),
  }));
  await advanceAgents(tx, changes, now);

  await storeEvents(
    tx,
    [...stored].filter(({ event }) => event.event !== 'heartbeat'),
    now,
  );
  return stored;
}

const nameOf = ({ env, event }: Entry & { event: AgentEvent }): AgentName => ({
  env,
  workspace_id: event.workspace_id,
  agent_id: event.agent_id,
});
