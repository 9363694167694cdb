import { route } from '@/lib/api/route';
import { changedMember, member } from '@/lib/auth/replies';
import { changeRole, removeMember, roleChange } from '@/lib/auth/team';

export const PATCH = route({ right: 'admin', body: roleChange, reply: changedMember }, ({ db, params, body }) =>
  changeRole(db, params.id ?? '', body.role),
);

export const DELETE = route({ right: 'admin', reply: member }, ({ db, params }) => removeMember(db, params.id ?? ''));
