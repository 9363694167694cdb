import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormError } from '@/components/auth/form-error';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { useToast } from '@/components/ui/toast';
import type { Channel } from '@/lib/notify/replies';

export function DeleteDialog({ channel, onClose }: { channel: Channel; onClose: () => void }): ReactNode {
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send('DELETE', `/api/v1/channels/${channel.id}`),
    onSuccess: async () => {
      await refresh();
      toast({ message: `Deleted “${channel.name}”.` });
      onClose();
    },
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Delete “${channel.name}”?`}
      description="It gets no more messages: neither those that are waiting, nor word that an open incident has resolved. This cannot be undone."
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant="danger"
            aria-busy={isPending}
            className="aria-busy:opacity-70"
            onClick={() => isPending || mutate()}
          >
            Delete channel
          </Button>
        </>
      }
    >
      <FormError error={error} />
    </Dialog>
  );
}
