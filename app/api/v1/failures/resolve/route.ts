import { route } from '@/lib/api/route';
import { resolution } from '@/lib/failures/replies';
import { resolveFailure, resolveRequest } from '@/lib/failures/resolve-failure';

export const POST = route(
  { summary: 'Mark a failure group as fixed in a release', right: 'respond', body: resolveRequest, reply: resolution },
  ({ db, env, body, caller, now }) =>
    resolveFailure(db, env, body.fingerprint, { release: body.release, by: caller.name, at: now }),
);
