import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormError } from '@/components/auth/form-error';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code-block';
import { Dialog } from '@/components/ui/dialog';
import type { CreatedKey } from '@/lib/auth/replies';
import { KeyForm } from './key-form';

// The button that had focus goes with the form.
const focusCopy = (box: HTMLElement | null): void => box?.querySelector('button')?.focus();

export function CreateKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const refresh = useRefresh();
  const { data, mutate, error, isPending } = useMutation({
    mutationFn: (body: object) => send<CreatedKey>('POST', '/api/v1/keys', body),
    onSuccess: () => void refresh(),
    // The key must not outlive this dialog in a cache.
    gcTime: 0,
  });
  // Closing while the request is under way would leave a key that nobody saw.
  const close = (): void => {
    if (!isPending) onClose();
  };

  if (data) {
    return (
      <Dialog
        open
        onOpenChange={close}
        title="Copy your key now"
        description={`Rollcall keeps only a hash of “${data.name}”, and cannot show it again.`}
        actions={
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        }
      >
        <div ref={focusCopy} className="tracking-tight">
          <CodeBlock code={data.key} label="the key" />
        </div>
        <p className="text-muted text-xs">
          Send it in the header <code className="font-mono">Authorization: Bearer KEY</code>.
        </p>
      </Dialog>
    );
  }
  return (
    <Dialog open onOpenChange={close} title="New key" description="Give each sender or script a key of its own.">
      <KeyForm onSubmit={(body) => isPending || mutate(body)}>
        <FormError error={error} />
        <div className="flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={isPending} className="aria-busy:opacity-70">
            Create key
          </Button>
        </div>
      </KeyForm>
    </Dialog>
  );
}
