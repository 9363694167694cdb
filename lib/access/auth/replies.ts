import { z } from 'zod';
import { instant } from '@/lib/core/api/replies';
import { KEY_KINDS, USER_ROLES } from './caller';

export const keySummary = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(KEY_KINDS),
  /** Null when the key works in every environment. */
  env: z.string().nullable(),
  /** Whether it reads private diagnostics. A respond or admin key always does. */
  diagnostics: z.boolean(),
  /** A key from `settings` is named after its variable, and has no prefix and no time. */
  source: z.enum(['created', 'settings']),
  prefix: z.string().nullable(),
  created_at: instant.nullable(),
});
export type KeySummary = z.infer<typeof keySummary>;

export const keyList = z.object({ keys: z.array(keySummary), next_cursor: z.null() });
export type KeyList = z.infer<typeof keyList>;

export const createdKey = keySummary.extend({ key: z.string() });
export type CreatedKey = z.infer<typeof createdKey>;

const role = z.enum(USER_ROLES);

export const member = z.object({ id: z.string(), name: z.string(), email: z.string(), role, joined_at: instant });
export type Member = z.infer<typeof member>;

export const changedMember = member.extend({ previous_role: role });
export type ChangedMember = z.infer<typeof changedMember>;

export const memberList = z.object({ users: z.array(member), next_cursor: z.null() });
export type MemberList = z.infer<typeof memberList>;

export const resetLink = z.object({ email: z.string(), url: z.string(), expires_at: instant });
export type ResetLink = z.infer<typeof resetLink>;

export const invitation = z.object({ id: z.int(), email: z.string(), role, by: z.string(), expires_at: instant });
export type Invitation = z.infer<typeof invitation>;

export const createdInvitation = invitation.extend({ url: z.string() });
export type CreatedInvitation = z.infer<typeof createdInvitation>;

export const invitationList = z.object({ invitations: z.array(invitation), next_cursor: z.null() });
export type InvitationList = z.infer<typeof invitationList>;
