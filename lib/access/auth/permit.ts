import { Problem } from '@/lib/core/api/problem';
import { type Caller, hasRight, may, type Right } from './caller';

const WHO: Record<Caller['role'], string> = {
  ingest: 'An ingest key',
  read: 'A read key',
  respond: 'A respond key',
  viewer: 'A viewer',
  responder: 'A responder',
  admin: 'An admin',
};

const NEEDS: Record<Right, string> = {
  ingest: 'cannot send events. Use an ingest key.',
  read: 'cannot read. Use a read key or an admin key.',
  respond: 'cannot make changes. This needs a responder, an admin, a respond key or an admin key.',
  admin: 'cannot manage Rollcall. This needs an admin or an admin key.',
};

export function permit(caller: Caller, right: Right, env: string): void {
  if (may(caller, right, env)) return;
  if (!hasRight(caller, right)) {
    const who = caller.kind === 'key' && caller.role === 'admin' ? 'An admin key' : WHO[caller.role];
    throw new Problem(403, `${who} ${NEEDS[right]}`);
  }
  const subject = caller.kind === 'key' ? 'key' : 'sign-in';
  throw new Problem(
    403,
    `This ${subject} is for the environment "${caller.env}", not "${env}". Use ?env=${caller.env}.`,
  );
}
