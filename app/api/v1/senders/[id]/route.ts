import { name } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { dismissSender } from '@/lib/senders/dismiss-sender';
import { dismissal } from '@/lib/senders/replies';

export const PATCH = route(
  { summary: 'Dismiss a quiet sender, or undo that', right: 'respond', id: name, body: dismissal, reply: dismissal },
  ({ db, env, id, body }) => dismissSender(db, env, id, body),
);
