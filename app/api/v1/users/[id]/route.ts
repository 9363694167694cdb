import { changedMember, member } from '@/lib/access/auth/replies';
import { changeRole, removeMember, roleChange } from '@/lib/access/auth/team';
import { name } from '@/lib/core/api/queries';
import { route } from '@/lib/web/route';

export const PATCH = route(
  {
    summary: "Change a member's role",
    right: 'admin',
    id: name,
    body: roleChange,
    reply: changedMember,
    outcome: ({ role, previous_role }) => (role === previous_role ? 'unchanged' : 'done'),
  },
  ({ db, access, id, body, now, afterCommit }) => {
    afterCommit(access.forgetKeys);
    return changeRole(db, id, body.role, now);
  },
);

export const DELETE = route(
  {
    summary: 'Remove a member, and revoke the keys that they made, except ingest keys',
    right: 'admin',
    id: name,
    reply: member,
  },
  ({ db, access, id, now, afterCommit }) => {
    afterCommit(access.forgetKeys);
    return removeMember(db, id, now);
  },
);
