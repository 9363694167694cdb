import { type ReactNode, useState } from 'react';
import { send } from '@/components/data/request';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import type { Member } from '@/lib/access/auth/replies';
import { RoleChoice } from './roles';

export interface MemberChange {
  member: Member;
  remove: boolean;
}

const ENDS_WITH_ADMIN =
  'The admin, respond and read keys, invitations and reset links that they created are revoked. Ingest keys keep working.';

export function MemberDialog({ member, remove, onClose }: MemberChange & { onClose: () => void }): ReactNode {
  const [role, setRole] = useState(member.role);
  const url = `/api/v1/users/${member.id}`;
  const effect = member.role === 'admin' && (remove || role !== 'admin') ? ` ${ENDS_WITH_ADMIN}` : '';
  async function write(): Promise<void> {
    await (remove ? send('DELETE', url) : send('PATCH', url, { role }));
  }

  return remove ? (
    <ConfirmDialog
      title={`Remove ${member.name}?`}
      description={`They are signed out immediately.${effect}`}
      confirm="Remove"
      write={write}
      done={`Removed ${member.name}.`}
      onClose={onClose}
    />
  ) : (
    <ConfirmDialog
      title={`Change the role of ${member.name}`}
      description={`The change takes effect immediately.${effect}`}
      confirm="Save"
      variant="primary"
      write={write}
      done={`${member.name} now has the ${role} role.`}
      onClose={onClose}
    >
      <RoleChoice value={role} onChange={setRole} />
    </ConfirmDialog>
  );
}
