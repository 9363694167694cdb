'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Form } from '@/components/ui/form';
import { FormError } from '@/components/ui/form-error';
import { type AuthAction, useAuthAction } from './use-auth-action';

interface AuthFormProps {
  action: AuthAction;
  submit: string;
  next?: string;
  token?: string;
  children: ReactNode;
}

export function AuthForm({ action, submit, next = '/', token, children }: AuthFormProps): ReactNode {
  const { mutate, error, isPending, isSuccess } = useAuthAction(action, next);
  // Until the script has loaded, the browser would send the form itself, to a page that does not take it.
  const [ready, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  const busy = isPending || isSuccess;

  return (
    <Form
      method="post"
      busy={busy}
      onSubmit={(form) => mutate({ ...Object.fromEntries(form), token })}
      className="grid gap-4"
    >
      {children}
      <FormError error={error} />
      <Button type="submit" variant="primary" size="lg" disabled={!ready} aria-busy={busy}>
        {submit}
      </Button>
    </Form>
  );
}
