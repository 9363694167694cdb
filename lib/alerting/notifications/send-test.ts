import { sql } from 'drizzle-orm';
import { STATES } from '@/lib/agents/liveness/states';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { PLIGHTS } from '@/lib/alerting/incidents/vocabulary';
import { iso } from '@/lib/core/time';
import { findChannel } from './channel-rows';
import type { ChannelCall } from './manage-channels';
import { composeMessage } from './message';
import { noteAnswer, retryNow } from './outbox';
import type { TestResult } from './replies';
import { send } from './send';

const zeros = <Key extends string>(keys: readonly Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;

/** No real incident has the id 0. */
function testIncident(env: string, now: number): Incident {
  return {
    id: 0,
    env,
    kind: 'agents',
    status: 'open',
    round: 1,
    size: 0,
    population: 0,
    title: 'A test from Rollcall',
    summary: 'Nothing is wrong. Someone is checking that this channel works.',
    started_at: iso(now),
    opened_at: iso(now),
    resolved_at: null,
    acknowledged: null,
    owner: null,
    resolution: null,
    closed_by: null,
    causes: [],
    muted: false,
    muted_count: 0,
    linked: [],
    unsettled: { count: 0, agents: [] },
    counts: zeros(STATES),
    plights: zeros(PLIGHTS),
    factors: [],
    stragglers: [],
    workspace_id: null,
    path: null,
  };
}

/** One try, at once and past the outbox, since a person is waiting for the answer. It is logged like any other. */
export async function sendTest({ db, settings, now }: ChannelCall, id: number): Promise<TestResult> {
  const channel = await findChannel(db, id);
  const message = composeMessage(
    testIncident(channel.environment ?? 'production', now),
    'test',
    settings.publicUrl,
    now,
  );
  const outcome = await send(channel, message, settings, now);
  const { ok, detail } = outcome;
  await db.transaction(async (tx) => {
    const { changedAt } = await findChannel(tx, id, 'no key update');
    await tx.execute(sql`with logged as (
        insert into deliveries (channel, reason, message, status, created_at, finished_at, next_try_at, tries, failed_at, error)
        values (${id}, 'test', ${JSON.stringify(message)}, ${ok ? 'delivered' : 'failed'}, ${now}, ${now}, ${now}, 1,
          ${ok ? null : now}, ${ok ? null : detail}) returning id)
      insert into delivery_tries (delivery, number, time, ok, detail)
      select id, 1, ${now}::bigint, ${ok}::boolean, ${detail}::text from logged`);
    if (changedAt !== channel.changedAt) return;
    // A test must never be why a page waits.
    if (!outcome.ok) return;
    await noteAnswer(tx, id, outcome, now);
    await tx.execute(sql`update channels set tested_at = ${now} where id = ${id}`);
    await retryNow(tx, id, now);
  });
  return { ok, detail };
}
