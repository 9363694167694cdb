import { z } from 'zod';
import { isPage } from '@/lib/alerting/notifications/reasons';
import { outboundUrl } from '@/lib/core/outbound/url';
import { type Answer, exchange, refused } from './http';
import type { ChannelKind, Message, Outcome, SendContext } from './kind';
import { cut, incidentKey, withoutMarkup, wordsOf } from './text';

const SUMMARY_LIMIT = 1024;
const FIELD_LIMIT = 255;
/** One key for all tests, so that the next one closes any that was left open. */
const TEST_KEY = 'rollcall-test';

const config = z.object({
  routing_key: z
    .string()
    .trim()
    .regex(/^[A-Za-z0-9]{32}$/, 'must be the 32-character integration key of an Events API v2 integration'),
  // No default: which region gets the data is a person's choice.
  url: z
    .string('must be https://events.pagerduty.com/v2/enqueue, or https://events.eu.pagerduty.com/v2/enqueue in the EU')
    .pipe(outboundUrl),
  webhook_secret: z.string().trim().min(16, 'must be the whole secret of a V3 webhook').max(500).optional(),
});
type Config = z.infer<typeof config>;
type Action = 'trigger' | 'acknowledge' | 'resolve';

/**
 * A trigger does not page while its alert is acknowledged, so a page that must be heard closes that alert first.
 * A trigger after someone resolved the alert at PagerDuty opens a new one, so a mere change sends none.
 */
function actionsFor({ reason, incident, wasAcknowledged }: Message): Action[] {
  if (incident.status === 'resolved') return ['resolve'];
  const acknowledge: Action[] = incident.acknowledged ? ['acknowledge'] : [];
  if (reason === 'doubled' || reason === 'unmuted') return ['resolve', 'trigger', ...acknowledge];
  if (reason === 'opened') return ['trigger', ...acknowledge];
  // Someone may have acknowledged the alert in PagerDuty before the new cause came.
  if (isPage(reason) && !incident.acknowledged)
    return wasAcknowledged || reason === 'new_cause' ? ['resolve', 'trigger'] : ['trigger'];
  return acknowledge;
}

/** `tag` ends the summary, which a webhook repeats as the title. Its `incident_key` can be null. */
function alertOf(message: Message, tag: string): object {
  const { incident, reason, url } = message;
  const { headline, factor, lines } = wordsOf(message);
  const title = cut(withoutMarkup(headline), SUMMARY_LIMIT / 2);
  return {
    payload: {
      summary: cut(factor ? `${title}. ${withoutMarkup(factor)}` : title, SUMMARY_LIMIT - tag.length) + tag,
      source: cut(new URL(url).host, FIELD_LIMIT),
      severity: reason === 'test' ? 'info' : incident.kind === 'agents' ? 'critical' : 'error',
      timestamp: incident.started_at,
      group: cut(withoutMarkup(incident.env), FIELD_LIMIT),
      class: incident.kind,
      custom_details: { details: withoutMarkup(lines.join('\n')) },
    },
    client: 'Rollcall',
    client_url: url,
    links: [{ href: url, text: 'Open in Rollcall' }],
  };
}

function judge({ status, body }: Answer): Outcome | undefined {
  if (status === 400)
    return refused(`HTTP 400: PagerDuty rejected the ${/routing.key/i.test(body) ? 'key' : 'event'}.`);
  return status < 300 && status !== 202
    ? refused(`HTTP ${status}: the URL is not a PagerDuty Events API URL.`)
    : undefined;
}

function enqueue(
  action: Action,
  { url, routing_key, webhook_secret }: Config,
  message: Message,
  context: SendContext,
): Promise<Outcome> {
  const dedup_key = message.reason === 'test' ? TEST_KEY : incidentKey(message.incident);
  const event = {
    routing_key,
    event_action: action,
    dedup_key,
    ...(action === 'trigger' && alertOf(message, webhook_secret ? ` [${dedup_key}]` : '')),
  };
  return exchange({ url, body: JSON.stringify(event), judge }, context);
}

/** Even a trigger that failed may have arrived, so the resolve always follows, and gets a second try. */
async function sendTest(run: (action: Action) => Promise<Outcome>): Promise<Outcome> {
  const triggered = await run('trigger');
  let resolved = await run('resolve');
  if (!triggered.ok) return triggered;
  if (!resolved.ok && resolved.retry && !resolved.retryAfterMs) resolved = await run('resolve');
  return resolved.ok
    ? { ok: true, detail: 'Accepted: trigger, resolve.' }
    : { ...resolved, detail: `The test alert is still open at PagerDuty: ${resolved.detail}` };
}

export const pagerduty: ChannelKind<Config> = {
  config,
  secretFields: ['routing_key', 'webhook_secret'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: true,
  keepsAlertsUnder: ({ url, routing_key }) => `${new URL(url).host} ${routing_key}`,
  async send(to, message, context) {
    const run = (action: Action): Promise<Outcome> => enqueue(action, to, message, context);
    if (message.reason === 'test') return sendTest(run);
    const actions = actionsFor(message);
    for (const action of actions) {
      const outcome = await run(action);
      if (!outcome.ok) return outcome;
    }
    return actions.length > 0
      ? { ok: true, detail: `Accepted: ${actions.join(', ')}.` }
      : { ok: true, skipped: true, detail: 'Not sent: an update could page again.' };
  },
};
