import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { describeFactor } from '@/lib/alerting/incidents/wording';
import { outboundUrl } from '@/lib/core/outbound/url';
import { SECOND } from '@/lib/core/time';
import { type Answer, exchange, refused, retryLater } from './http';
import type { ChannelKind, Outcome } from './kind';

const PREFIX = 'whsec_';
/** Standard Webhooks recommends 15 to 30 s. */
const TIMEOUT_MS = 20 * SECOND;
const config = z.object({ url: outboundUrl });

export const newSigningSecret = (): string => PREFIX + randomBytes(32).toString('base64');

function signedHeaders(secret: string, id: string, body: string, now: number): Record<string, string> {
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / SECOND)),
    'webhook-signature': new Webhook(secret).sign(id, new Date(now), body),
  };
}

/** A receiver in mid-deploy may answer anything, so only 410 stops the retries, as Standard Webhooks has it. */
function judge(answer: Answer): Outcome | undefined {
  if (answer.status === 410) {
    return { ok: false, retry: true, disable: true, detail: 'HTTP 410: the receiver no longer accepts notifications.' };
  }
  return answer.status >= 300 ? retryLater(answer) : undefined;
}

export const webhook: ChannelKind<z.infer<typeof config>> = {
  config,
  // Many receivers put a token in the path.
  secretFields: ['url'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: false,
  async send({ url }, { id, type, timestamp, reason, incident, url: page, resolvedSince, newCauses }, context) {
    if (!context.secret) return refused('The channel has no signing secret.');
    const top_factor = incident.factors[0] ? describeFactor(incident.factors[0]) : null;
    const data = {
      incident,
      reason,
      top_factor,
      url: page,
      already_resolved_at: resolvedSince,
      new_causes: newCauses,
      resolution: incident.resolution ?? undefined,
      closed_by: incident.closed_by ?? undefined,
    };
    const body = JSON.stringify({ type, timestamp, data });
    const headers = signedHeaders(context.secret, id, body, context.now);
    return exchange({ url, body, headers, judge, timeoutMs: TIMEOUT_MS }, context);
  },
};
