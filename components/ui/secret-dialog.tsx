import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRefresh } from '@/components/data/use-api';
import { Button } from './button';
import { CodeBlock } from './code-block';
import { Dialog } from './dialog';
import { Form } from './form';
import { FormFoot } from './form-foot';

interface Secret {
  title: string;
  description: string;
  code: string;
  /** What it is called on the copy button: "the key". */
  label: string;
  hint?: ReactNode;
}

interface SecretDialogProps<Reply> {
  title: string;
  description: string;
  submit: string;
  write: (body: object) => Promise<Reply>;
  /** With none, the dialog closes. */
  secretOf: (reply: Reply) => Secret | undefined;
  onClose: () => void;
  /** The form, given what to call with its values and what to end in. Without one, the dialog only asks. */
  children?: (onSubmit: (body: object) => void, foot: ReactNode) => ReactNode;
}

// The button that had focus goes with the form.
const focusCopy = (box: HTMLElement | null): void => box?.querySelector('button')?.focus();

const emptyForm = (onSubmit: (body: object) => void, foot: ReactNode): ReactNode => (
  <Form className="grid gap-4" onSubmit={() => onSubmit({})}>
    {foot}
  </Form>
);

/** A form whose reply holds something that is shown only once. */
export function SecretDialog<Reply>(props: SecretDialogProps<Reply>): ReactNode {
  const { submit, write, secretOf, onClose, children = emptyForm } = props;
  const refresh = useRefresh();
  const {
    data: secret,
    mutate,
    error,
    isPending,
  } = useMutation({
    mutationFn: async (body: object) => secretOf(await write(body)),
    onSuccess: async (shown) => {
      if (shown) return void refresh();
      await refresh();
      onClose();
    },
    // The secret must not outlive this dialog in a cache.
    gcTime: 0,
  });
  // Closing while the request is under way would leave a secret that nobody saw.
  const close = (): void => {
    if (!isPending) onClose();
  };
  const { title, description } = secret ?? props;
  const done = secret && (
    <Button variant="primary" onClick={close}>
      Done
    </Button>
  );
  return (
    <Dialog
      open
      onOpenChange={close}
      title={title}
      description={description}
      actions={done}
      keepOpen={secret && `Copy ${secret.label}, then choose Done.`}
    >
      {secret ? (
        <div ref={focusCopy} className="grid min-w-0 grid-cols-1 gap-4">
          <div className="tracking-tight">
            <CodeBlock code={secret.code} label={secret.label} />
          </div>
          {secret.hint && <p className="text-muted text-xs">{secret.hint}</p>}
        </div>
      ) : (
        children(
          (body) => isPending || mutate(body),
          <FormFoot submit={submit} busy={isPending} error={error} onCancel={close} />,
        )
      )}
    </Dialog>
  );
}
