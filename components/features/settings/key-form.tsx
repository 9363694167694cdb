import { type ReactNode, useState } from 'react';
import { useEnv } from '@/components/data/env';
import { DEFAULT_ENV } from '@/components/data/url';
import { Form } from '@/components/ui/form';
import { Field, Input } from '@/components/ui/input';
import { RadioCards } from '@/components/ui/radio-cards';
import { DEMO_ENV, KEY_KINDS, type KeyKind } from '@/lib/access/auth/caller';
import { KIND_WORDS } from './key-kinds';

/** `children` go at the foot: the error and the buttons. */
export function KeyForm({ onSubmit, children }: { onSubmit: (body: object) => void; children: ReactNode }): ReactNode {
  const [kind, setKind] = useState<KeyKind>('ingest');
  const shown = useEnv();

  function submit(form: FormData): void {
    onSubmit({
      name: form.get('name'),
      kind,
      env: String(form.get('env') ?? '').trim() || undefined,
      diagnostics: form.has('diagnostics') || undefined,
    });
  }

  return (
    <Form onSubmit={submit} className="grid gap-4">
      <Field label="Name" hint="Say what uses this key, so that you know what stops if you revoke it.">
        <Input name="name" required maxLength={100} autoComplete="off" placeholder="Build-farm adapters" />
      </Field>
      <RadioCards legend="Kind" options={KEY_KINDS} words={KIND_WORDS} value={kind} onChange={setKind} />
      {kind === 'ingest' && (
        <Field label="Environment" hint="A new name creates a new environment.">
          <Input name="env" required autoCapitalize="none" defaultValue={shown === DEMO_ENV ? DEFAULT_ENV : shown} />
        </Field>
      )}
      {(kind === 'read' || kind === 'respond') && (
        <Field label="Environment" hint="Leave empty for all environments.">
          <Input name="env" autoCapitalize="none" placeholder="All environments" />
        </Field>
      )}
      {kind === 'read' && (
        <label className="flex w-fit cursor-pointer items-center gap-2.5">
          <input type="checkbox" name="diagnostics" className="size-4 shrink-0" />
          Also read private diagnostics, such as error messages and stacks
        </label>
      )}
      {children}
    </Form>
  );
}
