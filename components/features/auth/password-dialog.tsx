import { useMutation } from '@tanstack/react-query';
import type { ReactNode, RefObject } from 'react';
import { send } from '@/components/data/request';
import { Dialog } from '@/components/ui/dialog';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { useToast } from '@/components/ui/toast';
import { PasswordField } from './fields';

interface PasswordDialogProps {
  opener: RefObject<HTMLElement | null>;
  onClose: () => void;
}

export function PasswordDialog({ opener, onClose }: PasswordDialogProps): ReactNode {
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: (body: object) => send('POST', '/api/auth/password', body),
    onSuccess: () => {
      toast({ message: 'Your password was changed.' });
      onClose();
    },
    // The passwords must not outlive this dialog in a cache.
    gcTime: 0,
  });
  return (
    <Dialog
      opener={opener}
      open
      onOpenChange={onClose}
      title="Change password"
      description="This signs you out of all other sessions."
    >
      <Form busy={isPending} onSubmit={(form) => mutate(Object.fromEntries(form))} className="grid gap-4">
        <PasswordField label="Current password" name="current" />
        <PasswordField label="New password" choose />
        <FormFoot submit="Save password" busy={isPending} error={error} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
