import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { useFacets } from '@/components/shared/filters/use-facets';
import { Dialog } from '@/components/ui/dialog';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { Field, Input } from '@/components/ui/input';

export function ResolveDialog({ fingerprint, onClose }: { fingerprint: string; onClose: () => void }): ReactNode {
  const [href, refresh, list] = [useHref(), useRefresh(), useId()];
  const [text, setText] = useState('');
  const release = text.trim();
  const known = useFacets().data?.releases;
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send('POST', href('/api/v1/failures/resolve'), { fingerprint, release }),
    onSuccess: () => refresh().then(onClose),
  });
  const isNew = release !== '' && known?.includes(release) === false;
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Resolve in a release"
      description="Failures from older releases do not reopen this group. A failure in this release or a later one reopens it as a regression."
    >
      <Form className="grid gap-4" busy={isPending} onSubmit={() => mutate()}>
        <Field
          label="Release with the fix"
          hint={
            isNew
              ? 'This release has not reported yet. Enter the name exactly as senders will report it.'
              : 'Pick a known release, or enter one that is not deployed yet.'
          }
        >
          <Input
            required
            pattern=".*\S.*"
            maxLength={200}
            autoComplete="off"
            list={list}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <datalist id={list}>
          {known?.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <FormFoot submit="Resolve" busy={isPending} error={error} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
