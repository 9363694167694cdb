import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { withdrawInvitation } from '@/lib/auth/invitations';
import { invitation } from '@/lib/auth/replies';

export const DELETE = route({ right: 'admin', reply: invitation }, ({ db, params }) =>
  withdrawInvitation(db, parseId(params)),
);
