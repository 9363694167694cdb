import type { ReactNode } from 'react';
import { Button } from './button';
import { FormError } from './form-error';

interface FormFootProps {
  submit: string;
  busy: boolean;
  error: Error | null;
  onCancel: () => void;
}

/** How every form in a dialog ends. */
export function FormFoot({ submit, busy, error, onCancel }: FormFootProps): ReactNode {
  return (
    <>
      <FormError error={error} />
      <div className="flex justify-end gap-2">
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" aria-busy={busy}>
          {submit}
        </Button>
      </div>
    </>
  );
}
