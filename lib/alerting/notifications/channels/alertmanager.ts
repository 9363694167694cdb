import { z } from 'zod';
import { outboundUrl } from '@/lib/core/outbound/url';
import { DAY, iso, MINUTE } from '@/lib/core/time';
import { type Answer, exchange } from './http';
import type { ChannelKind, Message, Outcome, SendContext } from './kind';
import { plain, withoutMarkup, wordsOf } from './text';

/** Several resends long, so that a restart of Rollcall does not end an alert and then page with it again. */
const LIFETIME_MS = 10 * MINUTE;

const peerUrl = outboundUrl.refine((text) => {
  const url = URL.parse(text);
  return !(url?.username || url?.password || url?.search);
}, 'must have no user, password or query: every instance gets those of `url`');

const config = z.object({ url: outboundUrl, peer_urls: z.array(peerUrl).max(10).optional() });
type Config = z.infer<typeof config>;

function instancesOf({ url, peer_urls = [] }: Config): URL[] {
  const { username, password, search } = new URL(url);
  return [url, ...peer_urls].map((base) => {
    const instance = new URL(base);
    const pathname = `${instance.pathname.replace(/(\/api\/v2(\/alerts)?)?\/*$/, '')}/api/v2/alerts`;
    return Object.assign(instance, { username, password, search, pathname });
  });
}

/** Labels are an alert's identity, so they hold only what never changes in an incident. */
function labelsOf({ incident, reason }: Message, workspace: string): Record<string, string> {
  if (reason === 'test') return { alertname: 'RollcallTest', severity: 'info' };
  return {
    alertname: 'RollcallIncident',
    severity: incident.kind === 'agents' ? 'critical' : 'warning',
    incident_id: String(incident.id),
    opened_at: incident.opened_at,
    kind: incident.kind,
    env: withoutMarkup(incident.env),
    ...(workspace && { workspace_id: withoutMarkup(plain(workspace)) }),
  };
}

function spanOf({ reason, incident }: Message, now: number): [number, number] {
  if (reason === 'test') return [now - DAY, now - DAY];
  const { started_at, resolved_at } = incident;
  // Alertmanager keeps the later of two ends that are both to come, so an end ahead of its clock resolves nothing.
  const end = resolved_at ? Math.min(Date.parse(resolved_at), now) : now + LIFETIME_MS;
  return [Math.min(Date.parse(started_at), end), end];
}

function alertsOf(message: Message, now: number): object[] {
  const { title, lines } = wordsOf(message);
  const [startsAt, endsAt] = spanOf(message, now).map(iso);
  return (message.firingAs ?? [message.incident.workspace_id ?? '']).map((workspace) => ({
    labels: labelsOf(message, workspace),
    annotations: { summary: withoutMarkup(title), description: withoutMarkup(lines.join('\n')), url: message.url },
    startsAt,
    endsAt,
    generatorURL: message.url,
  }));
}

/** Ends are judged by the instance's clock. Where that makes a difference, they are sent again by it. */
async function postTo({ href }: URL, messages: Message[], context: SendContext): Promise<Outcome> {
  let theirNow = Number.NaN;
  const judge = ({ headers }: Answer): undefined => {
    theirNow = Date.parse(headers.date ?? '');
  };
  const put = (now: number): Promise<Outcome> =>
    exchange({ url: href, body: JSON.stringify(messages.flatMap((one) => alertsOf(one, now))), judge }, context);
  const outcome = await put(context.now);
  const isOff = messages.some(({ incident: { resolved_at } }) =>
    resolved_at ? theirNow < Date.parse(resolved_at) : theirNow > context.now + MINUTE,
  );
  return outcome.ok && isOff ? put(theirNow) : outcome;
}

/** Instances do not pass alerts on to each other. One is enough to page, and the next resend reaches the others. */
async function postToAll(to: Config, messages: Message[], context: SendContext): Promise<Outcome> {
  const answers = await Promise.all(
    instancesOf(to).map(async (url) => ({ host: url.host, outcome: await postTo(url, messages, context) })),
  );
  if (answers.length === 1 && answers[0]) return answers[0].outcome;
  const failed = answers.filter(({ outcome }) => !outcome.ok);
  const detail = [
    `Accepted by ${answers.length - failed.length} of ${answers.length} instances.`,
    ...failed.map(({ host, outcome }) => `${host}: ${outcome.detail}`),
  ].join(' ');
  const mayFail = messages[0]?.reason === 'test' ? 0 : answers.length - 1;
  if (failed.length <= mayFail) return { ok: true, detail };
  return { ok: false, detail, retry: failed.some(({ outcome }) => !outcome.ok && outcome.retry) };
}

export const alertmanager: ChannelKind<Config> = {
  config,
  // It may hold a user and a password.
  secretFields: ['url'],
  describe: (to) =>
    instancesOf(to)
      .map(({ origin }) => origin)
      .join(', '),
  mirrorsState: true,
  send: (to, message, context) => postToAll(to, [message], context),
  resend: postToAll,
};
