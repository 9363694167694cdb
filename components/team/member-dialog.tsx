import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { FormError } from '@/components/auth/form-error';
import { useOptionalCaller } from '@/components/data/caller';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { useToast } from '@/components/ui/toast';
import type { Member } from '@/lib/auth/replies';
import { RoleChoice } from './roles';

export interface MemberChange {
  member: Member;
  remove: boolean;
}

export function MemberDialog({ member, remove, onClose }: MemberChange & { onClose: () => void }): ReactNode {
  const [refresh, toast, caller] = [useRefresh(), useToast(), useOptionalCaller()];
  const [role, setRole] = useState(member.role);
  const url = `/api/v1/users/${member.id}`;
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => (remove ? send('DELETE', url) : send('PATCH', url, { role })),
    onSuccess: async () => {
      // The whole page was drawn for the role that they had.
      if (caller?.id === member.id) return location.reload();
      await refresh();
      toast({ message: remove ? `Removed ${member.name}.` : `${member.name} now has the ${role} role.` });
      onClose();
    },
  });

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={remove ? `Remove ${member.name}?` : `Change the role of ${member.name}`}
      description={
        remove
          ? 'They are signed out at once, and their invitations end. Keys that they made keep working until you revoke them.'
          : 'It takes effect at once.'
      }
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant={remove ? 'danger' : 'primary'}
            aria-busy={isPending}
            className="aria-busy:opacity-70"
            onClick={() => isPending || mutate()}
          >
            {remove ? 'Remove' : 'Save'}
          </Button>
        </>
      }
    >
      {!remove && <RoleChoice value={role} onChange={setRole} />}
      <FormError error={error} />
    </Dialog>
  );
}
