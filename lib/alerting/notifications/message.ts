import { randomUUID } from 'node:crypto';
import { iso } from '@/lib/core/time';
import type { Message } from './channels/kind';

const TYPES: Partial<Record<Message['reason'], Message['type']>> = {
  opened: 'incident.opened',
  resolved: 'incident.resolved',
  test: 'incident.opened',
};

export const newMessageId = (): string => `msg_${randomUUID().replaceAll('-', '')}`;

export function composeMessage(
  incident: Message['incident'],
  reason: Message['reason'],
  publicUrl: string,
  now: number,
): Message {
  const env = incident.env === 'production' ? '' : `&env=${incident.env}`;
  const path = reason === 'test' ? '/settings/channels' : `/incident?id=${incident.id}${env}`;
  return {
    id: newMessageId(),
    type: TYPES[reason] ?? 'incident.updated',
    reason,
    timestamp: iso(now),
    incident,
    url: publicUrl + path,
  };
}
