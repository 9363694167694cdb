import { route } from '@/lib/api/route';
import { resolution } from '@/lib/failures/replies';
import { reopenRequest, resolveFailure } from '@/lib/failures/resolve-failure';

export const POST = route(
  { summary: 'Reopen a failure group', right: 'respond', body: reopenRequest, reply: resolution },
  ({ db, env, body }) => resolveFailure(db, env, body.fingerprint),
);
