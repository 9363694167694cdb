import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { withdrawInvitation } from '@/lib/auth/invitations';
import { invitation } from '@/lib/auth/replies';

export const DELETE = route(
  { summary: 'Withdraw an invitation', right: 'admin', id: serial, reply: invitation },
  ({ db, id }) => withdrawInvitation(db, id),
);
