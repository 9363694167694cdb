import { route } from '@/lib/api/route';
import { revokeKey } from '@/lib/auth/keys';
import { keySummary } from '@/lib/auth/replies';

export const DELETE = route(
  { right: 'admin', reply: keySummary },
  ({ db, settings, access, params, now, afterCommit }) => {
    afterCommit(access.forgetKeys);
    return revokeKey(db, settings, params.id ?? '', now);
  },
);
