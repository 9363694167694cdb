import { z } from 'zod';
import { outboundUrl } from '@/lib/core/outbound/url';
import { type Answer, exchange, refused } from './http';
import type { ChannelKind, Digest, Message, Outcome, SendContext } from './kind';
import { cut, SEE_COMMITS, wordsOf } from './text';

const HEADER_LIMIT = 150;
const SECTION_LIMIT = 3000;
const ERRORS = new Map([
  ['action_prohibited', 'a Slack admin has restricted this webhook'],
  ['channel_is_archived', 'the Slack channel is archived'],
  ['channel_not_found', 'the Slack channel does not exist'],
  ['invalid_blocks', 'Slack could not read the message'],
  ['invalid_payload', 'Slack could not read the message'],
  ['invalid_token', 'the webhook URL is wrong or has expired'],
  ['no_active_hooks', 'the webhook is disabled'],
  ['no_service', 'the webhook is disabled or removed'],
  ['no_service_id', 'the webhook URL is wrong'],
  ['no_team', 'the Slack workspace does not exist'],
  ['posting_to_general_channel_denied', 'the webhook’s creator is not allowed to post in #general'],
  ['team_disabled', 'the Slack workspace is no longer active'],
]);

const config = z.object({ url: outboundUrl });

const escaped = (text: string, limit: number): string =>
  cut(text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'), limit).replace(/&\w*…$/, '…');

const plainText = (text: string, limit: number): object => ({
  type: 'plain_text',
  text: escaped(text, limit),
  emoji: false,
});

/** A button would need an app that answers clicks. */
const link = (url: string, text: string): object => ({
  type: 'mrkdwn',
  text: `<${escaped(url, 2000)}|${text}>`,
  verbatim: true,
});

function payload(message: Message | Digest): object {
  const { headline, factor, lines, commitsUrl, footer } = wordsOf(message);
  return {
    // What a phone's notification shows.
    text: escaped([headline, factor].filter(Boolean).join('. '), SECTION_LIMIT),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'header', text: plainText(headline, HEADER_LIMIT) },
      ...lines.map((line) => ({
        type: 'section',
        text: line === commitsUrl ? link(line, SEE_COMMITS) : plainText(line, SECTION_LIMIT),
      })),
      { type: 'context', elements: [link(message.url, 'Open in Rollcall'), plainText(footer, HEADER_LIMIT)] },
    ],
  };
}

function judge({ status, body }: Answer): Outcome | undefined {
  const code = body.trim();
  const meaning = ERRORS.get(code);
  return meaning ? refused(`HTTP ${status} ${code}: ${meaning}.`) : undefined;
}

const send = ({ url }: z.infer<typeof config>, message: Message | Digest, context: SendContext): Promise<Outcome> =>
  exchange({ url, body: JSON.stringify(payload(message)), judge }, context);

export const slack: ChannelKind<z.infer<typeof config>> = {
  config,
  secretFields: ['url'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: false,
  send,
  sendDigest: send,
};
