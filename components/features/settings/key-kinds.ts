import type { KeyKind } from '@/lib/access/auth/caller';

export const KIND_WORDS: Record<KeyKind, { label: string; does: string }> = {
  ingest: { label: 'Ingest', does: 'Sends events to one environment. Cannot read data.' },
  read: { label: 'Read', does: 'Reads what a viewer can read. Cannot make changes.' },
  respond: {
    label: 'Respond',
    does: 'Does what a responder can: reads diagnostics, acknowledges, mutes, retires and settles. Cannot change keys or channels.',
  },
  admin: {
    label: 'Admin',
    does: 'Does everything an admin can, in every environment: reads diagnostics, invites admins, resets passwords, and changes keys and channels. Cannot send events.',
  },
};
