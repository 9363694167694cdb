import { useMutation } from '@tanstack/react-query';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { FormError } from '@/components/auth/form-error';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code-block';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/input';
import type { UserRole } from '@/lib/auth/caller';
import type { CreatedInvitation } from '@/lib/auth/replies';
import { RoleChoice } from './roles';

// The button that had focus goes with the form.
const focusCopy = (box: HTMLElement | null): void => box?.querySelector('button')?.focus();

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const refresh = useRefresh();
  const [role, setRole] = useState<UserRole>('viewer');
  const { data, mutate, error, isPending } = useMutation({
    mutationFn: (body: object) => send<CreatedInvitation>('POST', '/api/v1/invitations', body),
    onSuccess: () => void refresh(),
    // The link must not outlive this dialog in a cache.
    gcTime: 0,
  });
  const close = (): void => {
    if (!isPending) onClose();
  };
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!isPending) mutate({ email: new FormData(event.currentTarget).get('email'), role });
  }

  if (data) {
    return (
      <Dialog
        open
        onOpenChange={close}
        title="Send them this link"
        description={`Whoever opens it joins as ${data.email}. It works once, within 7 days, and cannot be shown again.`}
        actions={
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        }
      >
        <div ref={focusCopy} className="min-w-0">
          <CodeBlock code={data.url} label="the link" />
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog open onOpenChange={close} title="Invite someone" description="You get a link to pass on. No mail is sent.">
      <form onSubmit={submit} className="grid gap-4">
        <Field label="Email" hint="The address that they will sign in with.">
          <Input name="email" type="email" required autoComplete="off" />
        </Field>
        <RoleChoice value={role} onChange={setRole} />
        <FormError error={error} />
        <div className="flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={isPending} className="aria-busy:opacity-70">
            Create link
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
