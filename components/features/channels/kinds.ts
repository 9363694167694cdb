import type { CHANNEL_KINDS } from '@/lib/alerting/notifications/channels';

export type Kind = keyof typeof CHANNEL_KINDS;

export interface KindField {
  name: string;
  label: string;
  type: 'text' | 'url' | 'password' | 'number' | 'list' | 'lines' | 'checkbox' | 'choice';
  required?: boolean;
  /** Never sent back by the server. Left empty in an edit, it stays as it is. */
  secret?: boolean;
  placeholder?: string;
  hint?: string;
  choices?: Record<string, string>;
}

const url = (label: string, placeholder: string, hint: string): KindField => ({
  name: 'url',
  type: 'url',
  required: true,
  secret: true,
  label,
  placeholder,
  hint,
});

export const KINDS: Record<Kind, { label: string; fields: KindField[] }> = {
  webhook: {
    label: 'Webhook',
    fields: [url('URL', 'https://example.com/rollcall', 'Receives JSON with a Standard Webhooks signature.')],
  },
  slack: {
    label: 'Slack',
    fields: [
      url(
        'Incoming webhook URL',
        'https://hooks.slack.com/services/…',
        'From the Incoming Webhooks page of a Slack app.',
      ),
    ],
  },
  discord: {
    label: 'Discord',
    fields: [url('Webhook URL', 'https://discord.com/api/webhooks/…', 'From Integrations, in the channel’s settings.')],
  },
  teams: {
    label: 'Microsoft Teams',
    fields: [
      url('Workflow URL', 'https://…', 'From a workflow that starts “When a Teams webhook request is received”.'),
    ],
  },
  ntfy: {
    label: 'ntfy',
    fields: [
      url('Topic URL', 'https://ntfy.sh/…', 'Anyone who knows an open topic’s name can read it.'),
      { name: 'token', label: 'Access token', type: 'password', secret: true, hint: 'Only for a protected topic.' },
    ],
  },
  pagerduty: {
    label: 'PagerDuty',
    fields: [
      {
        name: 'routing_key',
        label: 'Integration key',
        type: 'password',
        required: true,
        secret: true,
        hint: 'From an Events API v2 integration.',
      },
      {
        name: 'url',
        label: 'Events URL',
        type: 'url',
        required: true,
        hint: 'https://events.pagerduty.com/v2/enqueue, or https://events.eu.pagerduty.com/v2/enqueue in the EU.',
      },
      {
        name: 'webhook_secret',
        label: 'Webhook secret (optional)',
        type: 'password',
        secret: true,
        hint: 'Brings acknowledgements back to Rollcall. In PagerDuty, open Integrations → Generic Webhooks (v3). Add a webhook for this service, with the event incident.acknowledged and Rollcall’s public address followed by /api/pagerduty. Paste the secret that it shows.',
      },
    ],
  },
  email: {
    label: 'Email',
    fields: [
      {
        name: 'to',
        label: 'To',
        type: 'list',
        required: true,
        placeholder: 'oncall@example.com',
        hint: 'One address per line.',
      },
      { name: 'from', label: 'From', type: 'text', required: true, placeholder: 'rollcall@example.com' },
      { name: 'host', label: 'SMTP host', type: 'text', required: true, placeholder: 'smtp.example.com' },
      {
        name: 'security',
        label: 'Security',
        type: 'choice',
        choices: { '': 'Automatic (by port)', starttls: 'STARTTLS', tls: 'TLS', none: 'None' },
      },
      { name: 'port', label: 'Port', type: 'number', hint: 'Default: 587 for STARTTLS, 465 for TLS, 25 for none.' },
      { name: 'username', label: 'User name', type: 'text' },
      { name: 'password', label: 'Password', type: 'password', secret: true },
      { name: 'allow_cleartext_login', label: 'Allow signing in without encryption', type: 'checkbox' },
      {
        name: 'ca',
        label: 'CA certificate',
        type: 'lines',
        hint: 'In PEM format. Needed only if a private CA signed the server’s certificate.',
      },
    ],
  },
  alertmanager: {
    label: 'Alertmanager',
    fields: [
      url(
        'URL',
        'https://alertmanager.example.com',
        'The base URL of Alertmanager. Alerts are sent to /api/v2/alerts.',
      ),
      {
        name: 'peer_urls',
        label: 'Other instances',
        type: 'list',
        hint: 'In a cluster, the base URL of each other instance, one per line.',
      },
    ],
  },
};

export const kindName = (kind: string): string => KINDS[kind as Kind]?.label ?? kind;

export const takesDigest = (kind: string): boolean => ['email', 'slack', 'discord', 'teams'].includes(kind);
