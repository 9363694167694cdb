import type { Settings } from '@/lib/core/settings';
import { type ChannelRow, kindOf } from './channel-rows';
import { decryptChannel, UNREADABLE } from './channel-secrets';
import type { ChannelKind, Digest, Message, Outcome, SendContext } from './channels/kind';

type Stored = Pick<ChannelRow, 'kind' | 'config' | 'secret'>;
type Try = (kind: ChannelKind, config: Record<string, unknown>, context: SendContext) => Promise<Outcome> | undefined;

/** One try through a stored channel. A fault in a kind costs that try and no more. */
async function through(channel: Stored, settings: Settings, now: number, run: Try): Promise<Outcome> {
  try {
    const { config, secret, isReadable } = decryptChannel(settings, channel);
    if (!isReadable) return { ok: false, retry: true, detail: UNREADABLE };
    const outcome = await run(kindOf(channel.kind), config, { settings, secret, now });
    return outcome ?? { ok: true, skipped: true, detail: 'Not sent: this kind of channel does not take it.' };
  } catch (error) {
    // Its message may quote a secret.
    return { ok: false, retry: true, detail: `Rollcall could not build the notification (${(error as Error).name}).` };
  }
}

export const send = (channel: Stored, message: Message, settings: Settings, now: number): Promise<Outcome> =>
  through(channel, settings, now, (kind, config, context) => kind.send(config, message, context));

export const sendDigest = (channel: Stored, digest: Digest, settings: Settings, now: number): Promise<Outcome> =>
  through(channel, settings, now, (kind, config, context) => kind.sendDigest?.(config, digest, context));

export const resend = (channel: Stored, messages: Message[], settings: Settings, now: number): Promise<Outcome> =>
  through(channel, settings, now, (kind, config, context) => kind.resend?.(config, messages, context));
