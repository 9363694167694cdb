import type { z } from 'zod';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { Reason } from '@/lib/alerting/notifications/reasons';
import type { DigestPreview } from '@/lib/alerting/notifications/replies';
import type { Settings } from '@/lib/core/settings';

type Later = 'owner' | 'causes' | 'resolution' | 'closed_by' | 'unsettled';

export interface Message {
  /** The delivery's, the same on every try. */
  id: string;
  type: 'incident.opened' | 'incident.updated' | 'incident.resolved';
  reason: Reason;
  /** When it was decided, in ISO 8601. */
  timestamp: string;
  /** The channel's own part of it. A message that 0.1.0 stored lacks the fields that came later. */
  incident: Omit<Incident, Later> & Partial<Pick<Incident, Later>>;
  /** Causes that the channel had not been told. */
  newCauses?: string[];
  /** The channel was last told that the incident is acknowledged. */
  wasAcknowledged?: boolean;
  /** The incident's page. */
  url: string;
  /** Added for a try: when the channel's part resolved, if it has since this was decided. */
  resolvedSince?: string;
  /** Added for a try: the recipients whom an earlier one reached. */
  reached?: string[];
  /** Added for a try: the `workspace_id` label of each alert that the incident has in Alertmanager, or ''. */
  firingAs?: string[];
}

/** The weekly digest, in its final words. */
export interface Digest extends DigestPreview, Pick<Message, 'id' | 'timestamp' | 'reached'> {
  type: 'review.digest';
  reason: 'digest';
}

/** `detail` is fit to show and to log: it quotes no secret. */
export type Outcome =
  | {
      ok: true;
      detail: string;
      /** Nothing had to be sent, so this does not show that the channel works. */
      skipped?: true;
    }
  | {
      ok: false;
      detail: string;
      retry: boolean;
      retryAfterMs?: number;
      /** The receiver wants no more messages. */
      disable?: true;
      /** All of the recipients who have the message by now. */
      reached?: string[];
    };

export interface SendContext {
  settings: Pick<Settings, 'allowPrivateWebhooks' | 'proxies' | 'publicUrl'>;
  /** The channel's signing secret, from `newSigningSecret`. Only a webhook uses it. */
  secret: string | null;
  now: number;
}

export interface ChannelKind<Config = Record<string, unknown>> {
  /** The kind's own flat fields of a request. What it puts out, it accepts again. */
  config: z.ZodType<Config>;
  /** The fields that are never shown again. */
  secretFields: readonly string[];
  /** Where it sends, safe to show. */
  describe(config: Config): string;
  /** The receiver keeps an incident's state, and so wants an acknowledgement at once. */
  mirrorsState: boolean;
  /** For a receiver whose alerts stay open until they are ended: what it keeps them under. */
  keepsAlertsUnder?(config: Config): string;
  /** One try. It never throws. */
  send(config: Config, message: Message, context: SendContext): Promise<Outcome>;
  /** Like `send`. Only mail and chat have it: any other receiver may wake someone. */
  sendDigest?(config: Config, digest: Digest, context: SendContext): Promise<Outcome>;
  /** For a receiver that forgets an alert unless it is repeated: one try with the latest message of each. */
  resend?(config: Config, messages: Message[], context: SendContext): Promise<Outcome>;
}
