import { type ReactNode, useState } from 'react';
import { send } from '@/components/data/request';
import { Form } from '@/components/ui/form';
import { Field, Input } from '@/components/ui/input';
import { SecretDialog } from '@/components/ui/secret-dialog';
import type { UserRole } from '@/lib/access/auth/caller';
import type { CreatedInvitation } from '@/lib/access/auth/replies';
import { RoleChoice } from './roles';

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [role, setRole] = useState<UserRole>('viewer');
  return (
    <SecretDialog
      title="Invite someone"
      description="You get a link to share. No email is sent."
      submit="Create link"
      write={(body) => send<CreatedInvitation>('POST', '/api/v1/invitations', body)}
      secretOf={({ email, url }) => ({
        title: 'Send them this link',
        description: `Whoever opens it joins as ${email}. It works once, within 7 days, and cannot be shown again.`,
        code: url,
        label: 'the link',
      })}
      onClose={onClose}
    >
      {(onSubmit, foot) => (
        <Form className="grid gap-4" onSubmit={(form) => onSubmit({ email: form.get('email'), role })}>
          <Field label="Email" hint="The address that they will sign in with.">
            <Input name="email" type="email" required autoComplete="off" />
          </Field>
          <RoleChoice value={role} onChange={setRole} />
          {foot}
        </Form>
      )}
    </SecretDialog>
  );
}
