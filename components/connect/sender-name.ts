import type { Sender } from '@/lib/senders/replies';

export const senderName = ({ service, overflow }: Sender): string =>
  service ?? (overflow ? 'All further services' : 'No service named');
