import { z } from 'zod';
import { outboundUrl } from '@/lib/core/outbound/url';
import { type Answer, exchange, refused } from './http';
import type { ChannelKind, Digest, Message, Outcome, SendContext } from './kind';
import { SEE_COMMITS, withoutMarkup, wordsOf } from './text';

const config = z.object({
  url: outboundUrl.refine(
    (url) => !/(^|\.)(webhook|outlook)\.office(365)?\.com$/.test(URL.parse(url)?.hostname ?? ''),
    'is an Office 365 connector, which Microsoft has retired: create a webhook with Workflows in Teams',
  ),
});

/** A TextBlock would read Markdown. A TextRun does not, but it still fills in {{DATE()}} and {{TIME()}}. */
const paragraph = (text: string, style: object = {}): object => ({
  type: 'RichTextBlock',
  inlines: [{ type: 'TextRun', text: withoutMarkup(text).replace(/\{(?=\{)/g, '{ '), ...style }],
});

/** `wordsOf` keeps it well under the 28 KB that Teams allows. */
function payload(message: Message | Digest): object {
  const { headline, lines, commitsUrl, footer } = wordsOf(message);
  const content = {
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body: [
      paragraph(headline, { size: 'Medium', weight: 'Bolder' }),
      ...lines.filter((line) => line !== commitsUrl).map((line) => paragraph(line)),
      paragraph(footer, { size: 'Small', isSubtle: true }),
    ],
    actions: [
      { type: 'Action.OpenUrl', title: 'Open in Rollcall', url: message.url },
      ...(commitsUrl ? [{ type: 'Action.OpenUrl', title: SEE_COMMITS, url: commitsUrl }] : []),
    ],
  };
  const card = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  return { type: 'message', attachments: [card] };
}

function judge({ status, body }: Answer): Outcome | undefined {
  if (status === 401 || status === 403) {
    return refused(`HTTP ${status}: copy the workflow’s whole URL, and let “Anyone” trigger it.`);
  }
  if (status === 400 || status === 404) return refused(`HTTP ${status}: check that the workflow exists and is on.`);
  if (status >= 300) return undefined;
  // Teams can report its rate limit in the body of a success.
  if (body.includes('HTTP error 429')) return { ok: false, retry: true, detail: 'Teams is limiting the rate (429).' };
  return { ok: true, detail: `HTTP ${status}: the workflow has started. Its run history shows whether it posted.` };
}

const send = ({ url }: z.infer<typeof config>, message: Message | Digest, context: SendContext): Promise<Outcome> =>
  exchange({ url, body: JSON.stringify(payload(message)), judge }, context);

export const teams: ChannelKind<z.infer<typeof config>> = {
  config,
  secretFields: ['url'],
  describe: ({ url }) => new URL(url).origin,
  mirrorsState: false,
  send,
  sendDigest: send,
};
