import { sql } from 'drizzle-orm';
import { arrayLiteral, type Columns, type Db, unnest } from '@/db/sql';
import { groupBy } from '@/lib/collections';
import { type AgentEvent, isAgentEvent, outcomeOf } from '@/lib/events/event';
import { advanceAgents } from '@/lib/liveness/advance-agents';
import { type AgentName, keyOf, lockOrCreateAgents } from '@/lib/liveness/agent-record';
import { toSignal } from '@/lib/liveness/signal';
import { addTallies } from '@/lib/tallies/add-tallies';
import { talliesOf } from '@/lib/tallies/tallies-of';
import { claimIdentities, dropRepeats } from './claim-identities';
import type { Entry } from './entry';
import { insertSignals, type SignalEntry } from './insert-signals';

/**
 * Stores a batch in a fixed number of statements, and returns the entries that were new.
 * Locks are always taken in this order: agents, identities, tallies.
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

  const whole = [...stored]
    .filter(({ event }) => event.event !== 'heartbeat')
    .map((entry) => ({ ...entry, tallies: talliesOf(entry.event) }));
  await insertEvents(tx, whole);
  await addTallies(tx, whole);
  return stored;
}

const nameOf = ({ env, event }: Entry & { event: AgentEvent }): AgentName => ({
  env,
  workspace_id: event.workspace_id,
  agent_id: event.agent_id,
});

const EVENT: Columns<Entry & { tallies: string[] }> = {
  time: ['bigint', ({ time }) => time],
  digest: ['bigint', ({ digest }) => digest],
  env: ['text', ({ env }) => env],
  workspace_id: ['text', ({ event }) => event.workspace_id],
  event: ['text', ({ event }) => event.event],
  outcome: ['text', ({ event }) => outcomeOf(event)],
  agent_id: ['text', ({ event }) => (event.event === 'document_session_open_retry' ? null : event.agent_id)],
  release: ['text', ({ event }) => event.release],
  tallies: ['text', ({ tallies }) => arrayLiteral(tallies)],
  body: ['text', ({ event }) => JSON.stringify(event)],
};

async function insertEvents(tx: Db, entries: (Entry & { tallies: string[] })[]): Promise<void> {
  if (entries.length === 0) return;
  const columns = Object.keys(EVENT).join(', ');
  await tx.execute(sql`insert into events (${sql.raw(columns)})
    select ${sql.raw(columns.replace('tallies', 'tallies::text[]'))} from ${unnest('item', entries, EVENT)}`);
}
