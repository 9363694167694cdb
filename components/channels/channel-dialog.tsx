import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormError } from '@/components/auth/form-error';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code-block';
import { Dialog } from '@/components/ui/dialog';
import { useToast } from '@/components/ui/toast';
import type { Channel, CreatedChannel } from '@/lib/notify/replies';
import { ChannelForm } from './channel-form';

// The button that had focus goes with the form.
const focusCopy = (box: HTMLElement | null): void => box?.querySelector('button')?.focus();

const secretOf = (reply: Channel | CreatedChannel | undefined): string | undefined =>
  reply?.kind === 'webhook' && 'secret' in reply ? reply.secret : undefined;

/** Edits `channel`, or adds one. */
export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose: () => void }): ReactNode {
  const refresh = useRefresh();
  const toast = useToast();
  const { data, mutate, error, isPending } = useMutation({
    mutationFn: (body: object) =>
      channel
        ? send<Channel>('PATCH', `/api/v1/channels/${channel.id}`, body)
        : send<CreatedChannel>('POST', '/api/v1/channels', body),
    onSuccess: async (reply) => {
      await refresh();
      if (secretOf(reply)) return;
      toast({ message: `Saved “${reply.name}”. Send a test to be sure of it.` });
      onClose();
    },
    // Secrets must not outlive this dialog in a cache.
    gcTime: 0,
  });
  // Closing while the request is under way would leave a secret that nobody saw.
  const close = (): void => {
    if (!isPending) onClose();
  };

  const secret = secretOf(data);
  if (secret) {
    return (
      <Dialog
        open
        onOpenChange={close}
        title="Copy the signing secret now"
        description="Your receiver checks each message’s signature with it. Rollcall will not show it again."
        actions={
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        }
      >
        <div ref={focusCopy} className="tracking-tight">
          <CodeBlock code={secret} label="the secret" />
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog
      open
      onOpenChange={close}
      title={channel ? `Edit “${channel.name}”` : 'New channel'}
      description={
        channel ? `It sends to ${channel.destination}` : 'It is told when an incident opens, changes and resolves.'
      }
    >
      <ChannelForm channel={channel} onSubmit={(body) => isPending || mutate(body)}>
        <FormError error={error} />
        <div className="flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={isPending} className="aria-busy:opacity-70">
            {channel ? 'Save' : 'Add channel'}
          </Button>
        </div>
      </ChannelForm>
    </Dialog>
  );
}
