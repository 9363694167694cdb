import { sql } from 'drizzle-orm';
import pino from 'pino';
import { onTestFinished } from 'vitest';
import type { Db } from '@/db/sql';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { createMute } from '@/lib/alerting/mutes/mutes';
import { muteRequest } from '@/lib/alerting/mutes/requests';
import { createDispatcher } from '@/lib/alerting/notifications/dispatcher';
import { listDeliveries } from '@/lib/alerting/notifications/list-deliveries';
import { createChannel } from '@/lib/alerting/notifications/manage-channels';
import { planMessages } from '@/lib/alerting/notifications/plan-messages';
import { readAgentNotice } from '@/lib/alerting/notifications/read-agent-notice';
import { readChannelHealth } from '@/lib/alerting/notifications/read-channels';
import { agentNotice, deliveryList } from '@/lib/alerting/notifications/replies';
import { channelRequest, deliveriesQuery } from '@/lib/alerting/notifications/requests';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { startReceiver } from '@/tests/core/outbound/receiver';
import { at, beat, openFleet, operation, reconnect } from '@/tests/support/fleet';
import { testSettings } from '@/tests/support/settings';

/** So that an agent does not fall silent while a test moves the clock. */
const interval_ms = 86_400_000;
export const giveUp = (seconds, agent_id = 'scout', fields = {}) =>
  reconnect(seconds, 'gave_up', { agent_id, interval_ms, ...fields });
export const comeBack = (seconds, agent_id = 'scout') => beat(seconds, { agent_id, interval_ms });

export const answerWith =
  (status, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end();

export async function startHook() {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const bodies = () => receiver.requests.map(({ body }) => JSON.parse(body));
  return Object.assign(receiver, {
    bodies,
    reasons: () => bodies().map(({ data }) => data.reason),
    ids: () => receiver.requests.map(({ headers }) => headers['webhook-id']),
  });
}

/** A fleet on a moved clock, with two replicas that each do all of the background work. `alerts` adds the alert rules. */
export async function openRig(db: Db, { alerts = false } = {}) {
  await db.execute(sql`delete from channels`);
  await db.execute(sql`delete from incidents`);
  // So that the agents of earlier tests page nobody.
  await db.execute(sql`update agents set live = false, report_delay_ms = null, late_until = null`);
  const fleet = await openFleet(db);
  const { env, now } = fleet;
  const settings = testSettings({ ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' });
  const dispatchers = [1, 2].map(() => createDispatcher({ db, settings, now, log: pino({ level: 'error' }) }));
  const call = () => ({ db, settings, now: now() });

  async function plan(seconds, ...events) {
    await fleet.runUntil(seconds);
    if (events.length > 0) await fleet.send(events);
    await trackIncidents(db, now());
    if (alerts) await trackAlerts(db, now());
    await Promise.all(dispatchers.map(() => planMessages(db, settings.publicUrl, now())));
  }

  return {
    ...{ fleet, env, call, dispatchers, plan },
    async step(seconds, ...events) {
      await plan(seconds, ...events);
      await Promise.all(dispatchers.map((dispatcher) => dispatcher.dispatch().then(dispatcher.idle)));
    },
    async hook(fields = {}) {
      const hook = await startHook();
      const request = channelRequest.parse({ kind: 'webhook', url: hook.url, group_wait_s: 0, ...fields });
      return Object.assign(hook, { channel: await createChannel(call(), request) });
    },
    async mute(until, fields = {}) {
      // An environment with no data cannot be muted.
      await fleet.send(operation(0, 'success'));
      return createMute(db, env, muteRequest.parse({ ends_at: at(until), ...fields }), 'Ada', now());
    },
    health: () => readChannelHealth(db, settings, env),
    async log(query = {}, caller = { role: 'admin', env: null }) {
      return deliveryList.parse(await listDeliveries({ db, env, caller }, deliveriesQuery.parse(query))).deliveries;
    },
    notice: async (agent_id = 'scout', where = env, workspace_id = 'ws') =>
      agentNotice.parse(await readAgentNotice(db, where, { workspace_id, agent_id }, now())),
  };
}
