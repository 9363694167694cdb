import { isIP } from 'node:net';
import type { SendMailOptions } from 'nodemailer';
import { type EmailConfig, emailConfig } from './email-config';
import type { ChannelKind, Digest, Message, Outcome, SendContext } from './kind';
import { sendMail } from './smtp';
import { cut, incidentKey, wordsOf } from './text';

const SUBJECT_LIMIT = 200;

/** Plain text only, so that no name can be markup. */
function compose({ from, to }: EmailConfig, message: Message | Digest): SendMailOptions {
  const { headline, lines, footer } = wordsOf(message);
  const idOf = (name: string): string => `<${name.replace(/[^\w-]/g, '-')}@${from.split('@')[1]}>`;
  // Every mail answers the same absent one, so the thread holds even if the first was lost.
  const thread =
    message.reason === 'test' || message.reason === 'digest' ? undefined : idOf(incidentKey(message.incident));
  return {
    from: { name: 'Rollcall', address: from },
    to,
    // A mail reader would decode what follows "=?".
    subject: cut(`[Rollcall] ${headline.replaceAll('=?', '= ?')}`, SUBJECT_LIMIT),
    text: `${[headline, lines.join('\n'), `${footer}:\n${message.url}`].join('\n\n')}\n`,
    date: new Date(message.timestamp),
    messageId: idOf(message.id),
    inReplyTo: thread,
    references: thread,
    headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
  };
}

/** Relays such as Google's refuse a greeting that is no full domain name, and a container's host name seldom is one. */
function greetingName({ from }: EmailConfig, publicUrl: string): string {
  const { hostname } = new URL(publicUrl);
  return hostname.includes('.') && isIP(hostname) === 0 ? hostname : from.slice(from.indexOf('@') + 1);
}

const send = (config: EmailConfig, message: Message | Digest, { settings }: SendContext): Promise<Outcome> =>
  sendMail(config, compose(config, message), {
    name: greetingName(config, settings.publicUrl),
    reached: message.reached ?? [],
    allowPrivate: settings.allowPrivateWebhooks,
  });

export const email: ChannelKind<EmailConfig> = {
  config: emailConfig,
  secretFields: ['password'],
  describe: ({ to, host }) => `${to.join(', ')} through ${host}`,
  mirrorsState: false,
  send,
  sendDigest: send,
};
