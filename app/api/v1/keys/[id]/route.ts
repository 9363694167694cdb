import { name } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { revokeKey } from '@/lib/auth/keys';
import { keySummary } from '@/lib/auth/replies';

export const DELETE = route(
  { summary: 'Revoke a key', right: 'admin', id: name, reply: keySummary },
  ({ db, settings, access, id, now, afterCommit }) => {
    afterCommit(access.forgetKeys);
    return revokeKey(db, settings, id, now);
  },
);
