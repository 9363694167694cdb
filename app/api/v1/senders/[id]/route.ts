import { route } from '@/lib/api/route';
import { dismissSender } from '@/lib/senders/dismiss-sender';
import { dismissal } from '@/lib/senders/replies';

export const PATCH = route({ right: 'respond', body: dismissal, reply: dismissal }, ({ db, env, params, body }) =>
  dismissSender(db, env, params.id ?? '', body),
);
