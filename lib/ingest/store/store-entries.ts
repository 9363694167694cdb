import type { Db } from '@/db/sql';
import { advanceAgents } from '@/lib/agents/liveness/advance-agents';
import { keyOf, lockOrCreateAgents } from '@/lib/agents/liveness/agent-record';
import { toSignal } from '@/lib/agents/liveness/signal';
import { noteReleases } from '@/lib/analysis/releases/note-releases';
import { groupBy } from '@/lib/core/collections';
import type { Context } from '@/lib/core/context';
import { type Entry, isFromAgent, nameOf, type StoreResults } from '@/lib/ingest/prepare/entry';
import { claimIdentities, dropRepeats } from './claim-identities';
import { insertSignals, type SignalEntry } from './insert-signals';
import { storeEvents } from './store-events';
import { takeBackPacked } from './take-back-packed';

/**
 * Stores a batch in a fixed number of statements.
 * Locks are always taken in this order: new agents, agents, identities, releases, failure groups, needs, rollups.
 */
export async function storeEntries(
  tx: Db,
  batch: readonly Entry[],
  { now: clock, settings }: Pick<Context, 'now' | 'settings'>,
): Promise<StoreResults> {
  const results: StoreResults = new Map();
  const fromAgents = batch.filter(isFromAgent);
  const agents = await lockOrCreateAgents(tx, fromAgents.map(nameOf), settings.maxAgents, clock());
  const signals: SignalEntry[] = [];
  for (const entry of fromAgents) {
    const agent = agents.get(keyOf(nameOf(entry)));
    if (agent) signals.push(Object.assign(entry, { agent }));
    else results.set(entry, 'over_limit');
  }

  const now = clock();
  const stored = await claimIdentities(tx, dropRepeats(batch.filter((entry) => !results.has(entry))), now);
  const offered = signals.filter((signal) => stored.has(signal));
  const inserted = await insertSignals(tx, offered);
  for (const signal of await takeBackPacked(tx, inserted, now)) inserted.delete(signal);
  for (const signal of offered) if (!inserted.has(signal)) stored.delete(signal);

  const changes = [...groupBy(inserted, ({ agent }) => agent)].map(([agent, own]) => ({
    agent,
    signals: own.map(toSignal),
  }));
  // A signal's release and service come from the fold, since an agent keeps those that it sent before.
  const adopted = await advanceAgents(tx, changes, now);
  const others = [...stored]
    .filter((entry) => !isFromAgent(entry))
    .map(({ env, time, event: { service, release } }) => ({ env, time, service, release }));
  await noteReleases(tx, [...adopted, ...others]);

  await storeEvents(
    tx,
    [...stored].filter(({ event }) => event.event !== 'heartbeat'),
    now,
  );
  for (const entry of stored) results.set(entry, 'stored');
  return results;
}
