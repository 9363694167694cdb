import type { ChannelKind } from './kind';
import { webhook } from './webhook';

export const CHANNEL_KINDS: Record<'webhook', ChannelKind> = { webhook };
