import { z } from 'zod';
import { isPage } from '@/lib/alerting/notifications/reasons';
import { outboundUrl } from '@/lib/core/outbound/url';
import { type Answer, exchange, jsonOf, refused } from './http';
import type { ChannelKind, Message, Outcome } from './kind';
import { cut, joinWithin, wordsOf } from './text';

const TITLE_LIMIT = 250;
/** A message may have 4,096 bytes, and its JSON twice that. Escapes can double this, and the title must fit too. */
const MESSAGE_LIMIT = 3000;
const TOPIC = /\/([\w-]{1,64})\/?$/;
const PRIORITY = { default: 3, high: 4, max: 5 };

const config = z.object({
  url: outboundUrl.refine(
    (url) => TOPIC.test(URL.parse(url)?.pathname ?? ''),
    'must end in a topic of up to 64 letters, digits, dashes or underscores, such as https://ntfy.sh/my-topic',
  ),
  token: z
    .string()
    .trim()
    .regex(/^tk_\w{1,100}$/, 'must be an access token, which starts with tk_')
    .optional(),
});
const published = z.object({ event: z.literal('message') });

function priorityOf({ reason, incident, resolvedSince }: Message): number {
  if (resolvedSince || !isPage(reason)) return PRIORITY.default;
  return incident.kind === 'agents' ? PRIORITY.max : PRIORITY.high;
}

const judge = (answer: Answer): Outcome | undefined =>
  answer.status < 300 && !published.safeParse(jsonOf(answer)).success
    ? refused(`HTTP ${answer.status}: the URL is not a topic on an ntfy server.`)
    : undefined;

export const ntfy: ChannelKind<z.infer<typeof config>> = {
  config,
  // Whoever knows an open topic's name can read it.
  secretFields: ['url', 'token'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: false,
  send({ url, token }, message, context) {
    const { headline, lines, footer } = wordsOf(message);
    // JSON goes to the server's root. It keeps senders' text out of the headers, which can attach files and send mail.
    const root = new URL(url);
    const topic = TOPIC.exec(root.pathname)?.[1];
    root.pathname = root.pathname.replace(TOPIC, '/');
    const body = JSON.stringify({
      topic,
      title: cut(headline, TITLE_LIMIT),
      message: joinWithin([...lines, footer], MESSAGE_LIMIT),
      priority: priorityOf(message),
      click: message.url,
    });
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    return exchange({ url: root.href, body, headers, judge }, context);
  },
};
