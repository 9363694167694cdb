import { route } from '@/lib/api/route';
import { invitationRequest } from '@/lib/auth/forms';
import { invite, listInvitations } from '@/lib/auth/invitations';
import { createdInvitation, invitationList } from '@/lib/auth/replies';

export const GET = route({ right: 'admin', reply: invitationList }, ({ db, now }) => listInvitations(db, now));

export const POST = route(
  { right: 'admin', body: invitationRequest, reply: createdInvitation, status: 201 },
  ({ db, body, caller, settings, now }) => invite(db, body, caller, settings.publicUrl, now),
);
