import { z } from 'zod';
import { outboundUrl } from '@/lib/core/outbound/url';
import { DAY, SECOND } from '@/lib/core/time';
import { type Answer, exchange, jsonOf, refused, retryLater } from './http';
import type { ChannelKind, Digest, Message, Outcome, SendContext } from './kind';
import { cut, joinWithin, SEE_COMMITS, wordsOf } from './text';

const CONTENT_LIMIT = 2000;
/** With the title and the footer, this stays under an embed's 6,000. */
const DESCRIPTION_LIMIT = 4096;
const FOOTER_LIMIT = 200;
const ERRORS = new Map([
  [10003, 'the Discord channel or thread does not exist'],
  [10015, 'the webhook was deleted, or its URL is wrong'],
  [50027, 'the webhook’s token is wrong'],
  [50035, 'Discord could not read the message'],
  [220001, 'this is a forum channel, so add ?thread_id= and a post’s id to the URL'],
]);

const config = z.object({ url: outboundUrl });
const failure = z.object({ code: z.number().optional(), retry_after: z.number().positive().optional() });

/** Discord reads Markdown, mentions and emoji codes in all of a message's text. */
const escaped = (text: string): string =>
  text.replace(/[\\*_~`|<>[\]()#@:]/g, '\\$&').replace(/^(\s*\d*)([-+.])/, '$1\\$2');

function payload(message: Message | Digest): object {
  const { headline, lines, commitsUrl, footer } = wordsOf(message);
  const markdown = (line: string): string => (line === commitsUrl ? `[${SEE_COMMITS}](${line})` : escaped(line));
  return {
    // What a phone's notification shows.
    content: cut(escaped(headline), CONTENT_LIMIT),
    allowed_mentions: { parse: [] },
    embeds: [
      {
        title: 'Open in Rollcall',
        url: message.url,
        description: joinWithin(lines.map(markdown), DESCRIPTION_LIMIT),
        footer: { text: cut(footer, FOOTER_LIMIT) },
      },
    ],
  };
}

function judge(answer: Answer): Outcome | undefined {
  if (answer.status < 400) return undefined;
  const { code = 0, retry_after } = failure.safeParse(jsonOf(answer)).data ?? {};
  if (answer.status === 429 && retry_after) {
    return retryLater({ ...answer, retryAfterMs: Math.min(Math.ceil(retry_after * SECOND), DAY) });
  }
  const meaning = ERRORS.get(code);
  return meaning ? refused(`HTTP ${answer.status}: ${meaning}.`) : undefined;
}

function send(to: z.infer<typeof config>, message: Message | Digest, context: SendContext): Promise<Outcome> {
  const url = new URL(to.url);
  // Without it, Discord reports success for a message that it did not save.
  url.searchParams.set('wait', 'true');
  const headers = { 'user-agent': `DiscordBot (${new URL(message.url).origin}, 1) Rollcall` };
  return exchange({ url: url.href, body: JSON.stringify(payload(message)), headers, judge }, context);
}

export const discord: ChannelKind<z.infer<typeof config>> = {
  config,
  secretFields: ['url'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: false,
  send,
  sendDigest: send,
};
