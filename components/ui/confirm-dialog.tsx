import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRefresh } from '@/components/data/use-api';
import { Button } from './button';
import { Dialog } from './dialog';
import { FormError } from './form-error';
import { useToast } from './toast';

interface ConfirmDialogProps {
  title: string;
  description: string;
  /** The button's words. */
  confirm: string;
  variant?: 'danger' | 'primary';
  write: () => Promise<unknown>;
  /** Said once the write is done. */
  done: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks before one write, and stays open with the cause if it fails. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { title, description, confirm, variant = 'danger', write, done, onClose, children } = props;
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: write,
    onSuccess: async () => {
      await refresh();
      toast({ message: done });
      onClose();
    },
  });
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant={variant} aria-busy={isPending} onClick={() => isPending || mutate()}>
        {confirm}
      </Button>
    </>
  );
  return (
    <Dialog open onOpenChange={onClose} title={title} description={description} actions={actions}>
      {children}
      <FormError error={error} />
    </Dialog>
  );
}
