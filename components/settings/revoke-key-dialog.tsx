import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormError } from '@/components/auth/form-error';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { useToast } from '@/components/ui/toast';
import type { KeySummary } from '@/lib/auth/replies';

export function RevokeKeyDialog({ target, onClose }: { target: KeySummary; onClose: () => void }): ReactNode {
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send('DELETE', `/api/v1/keys/${target.id}`),
    onSuccess: async () => {
      await refresh();
      toast({ message: `Revoked “${target.name}”.` });
      onClose();
    },
  });
  const effect =
    target.kind === 'ingest'
      ? 'Events sent with it are refused within a second, so agents that still use it will show as silent.'
      : 'Requests that use it are refused within a second.';

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Revoke “${target.name}”?`}
      description={`${effect} This cannot be undone.`}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant="danger"
            aria-busy={isPending}
            className="aria-busy:opacity-70"
            onClick={() => isPending || mutate()}
          >
            Revoke key
          </Button>
        </>
      }
    >
      <FormError error={error} />
    </Dialog>
  );
}
