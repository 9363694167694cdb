import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryErrorOf } from '@/db/errors';
import type { Context } from '@/lib/core/context';
import { iso } from '@/lib/core/time';
import { kindOf } from './channel-rows';
import { listUnreadable } from './channel-secrets';
import type { Message, Outcome } from './channels/kind';
import { isAlertShared } from './end-alerts';
import { type Claim, claim, dueLanes, type Lane, LEASE, leaseUntil, settle } from './outbox';
import { dueResends, keepFiring, resendAlerts, stopFiring } from './resends';
import { send, sendDigest } from './send';

const SETTLE_AGAIN_MS = 500;

export interface Dispatcher {
  /** Renews the leases of the sends under way, and starts a lane for each channel with something due. Waits for none. */
  dispatch(): Promise<void>;
  /** Resolves when the lanes that are running now have ended. */
  idle(): Promise<void>;
  /** Starts no more sends. Those still under way after `graceMs` are handed back to the outbox. */
  close(graceMs: number): Promise<void>;
}

async function attempt(context: Context, claimed: Claim): Promise<Outcome> {
  const { db, settings, now } = context;
  const { channel, incident, reason, resolved_at, reached } = claimed;
  if (incident === null) {
    const digest = { ...JSON.parse(claimed.message), reached: JSON.parse(reached ?? '[]') };
    return sendDigest(claimed, digest, settings, now());
  }
  if (claimed.deleted_at !== null && (await isAlertShared(context, { ...claimed, incident }))) {
    return { ok: true, skipped: true, detail: 'Not sent: another channel to this address keeps the alert open.' };
  }
  const message: Message = JSON.parse(claimed.message);
  if (resolved_at !== null && reason !== 'resolved') message.resolvedSince = iso(resolved_at);
  if (reached !== null) message.reached = JSON.parse(reached);
  if (kindOf(claimed.kind).resend) message.firingAs = await keepFiring(db, channel, message);
  const outcome = await send(claimed, message, settings, now());
  if (outcome.ok && message.firingAs && reason === 'resolved') await stopFiring(db, channel, [incident]);
  return outcome;
}

/** Sends what is in the outbox. Each channel has a lane of its own, so one that hangs delays only itself. */
export function createDispatcher(context: Context): Dispatcher {
  const { db, settings, log, now } = context;
  const lanes = new Map<number, Promise<void>>();
  /** Beside the lanes, so that no page waits for one. */
  const resends = new Map<number, Promise<void>>();
  const digests = new Map<number, Promise<void>>();
  /** Each send under way, with the latest renewal of its lease. */
  const sending = new Map<Claim, Promise<unknown>>();
  let closed = false;
  /** While the database is away nobody can renew a lease, so others get the time of one to save what they sent. */
  let failedAt = Number.NEGATIVE_INFINITY;

  /** An outcome that is dropped, as in a failover, would have the message sent again. */
  async function settleOnceBack(claimed: Claim, outcome: Outcome): Promise<void> {
    for (;;) {
      try {
        return await settle(db, claimed, outcome, now());
      } catch (error) {
        if (closed || !temporaryErrorOf(error)) throw error;
        await sleep(SETTLE_AGAIN_MS);
      }
    }
  }

  async function findDue(): Promise<Lane[]> {
    try {
      await renewLeases(now() + LEASE);
      return await dueLanes(db, now());
    } catch (error) {
      failedAt = now();
      throw error;
    }
  }

  async function runLane(lane: Lane): Promise<void> {
    const { channel } = lane;
    while (!closed) {
      const claimed = await claim(db, lane, now(), now() - failedAt > LEASE);
      if (!claimed) return;
      sending.set(claimed, Promise.resolve());
      const outcome = await attempt(context, claimed).finally(() => {
        // A renewal that landed after the outcome would overwrite the time of the next try.
        const renewal = sending.get(claimed);
        sending.delete(claimed);
        return renewal;
      });
      await settleOnceBack(claimed, outcome);
      if (!outcome.ok) log.warn({ channel, detail: outcome.detail }, 'A notification was not delivered');
    }
  }

  async function renewLeases(end: number): Promise<void> {
    const renewals = [...sending].map(([claimed, earlier]) => {
      const renewal = earlier.then(() => leaseUntil(db, claimed, end));
      sending.set(claimed, Promise.allSettled([renewal]));
      return renewal;
    });
    await Promise.all(renewals);
  }

  const idle = async (): Promise<void> =>
    void (await Promise.all([...lanes.values(), ...resends.values(), ...digests.values()]));

  return {
    idle,
    async dispatch() {
      if (closed) return;
      const due = await findDue();
      const toResend = await dueResends(db, now());
      // Their messages stay in the outbox, for a replica that has the key.
      const unreadable = due.length + toResend.length > 0 ? await listUnreadable(db, settings) : [];
      const start = (running: typeof lanes, channel: number, run: () => Promise<void>): void => {
        if (running.has(channel) || unreadable.includes(channel)) return;
        const work = run()
          .catch((err) => log.error({ err, channel }, 'The outbox could not be read or written'))
          .finally(() => running.delete(channel));
        running.set(channel, work);
      };
      for (const lane of due) start(lane.digests ? digests : lanes, lane.channel, () => runLane(lane));
      for (const channel of toResend) start(resends, channel, () => resendAlerts(context, channel));
    },
    async close(graceMs) {
      closed = true;
      await renewLeases(now() + graceMs + LEASE);
      await Promise.race([idle(), sleep(graceMs, undefined, { ref: false })]);
      await renewLeases(now());
    },
  };
}
