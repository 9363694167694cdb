import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Form } from '@/components/ui/form';
import { FormError } from '@/components/ui/form-error';
import { CONTROL } from '@/components/ui/input';
import { ExactTime } from '@/components/ui/time';
import type { IncidentDetail } from '@/lib/alerting/incidents/replies';
import { LOG_WORDS } from '@/lib/alerting/incidents/vocabulary';
import { lookOf } from './looks';

function NoteForm({ id }: { id: number }): ReactNode {
  const [href, refresh] = [useHref(), useRefresh()];
  const [text, setText] = useState('');
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send('POST', href(`/api/v1/incidents/${id}/notes`), { text }),
    onSuccess: () => {
      setText('');
      void refresh();
    },
  });
  return (
    <Form className="mt-4 grid grid-cols-1 gap-2" busy={isPending} onSubmit={() => text.trim() && mutate()}>
      <textarea
        required
        aria-label="Note"
        placeholder="What you found or did"
        maxLength={2000}
        readOnly={isPending}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className={clsx(CONTROL, 'min-h-18 scroll-mb-32 px-2.5 py-1.5')}
      />
      <FormError error={error} />
      <Button type="submit" aria-busy={isPending} className="scroll-mb-20 justify-self-end">
        Add note
      </Button>
    </Form>
  );
}

export function IncidentLog({ detail: { incident, log } }: { detail: IncidentDetail }): ReactNode {
  return (
    <Section title="Log">
      <ol className="grid gap-3 border-l pl-3">
        {log.map(({ id, time, kind, by, text }) => (
          <li key={id} className="wrap-anywhere">
            <p>
              <span className="font-medium">{kind === 'resolved' ? lookOf(incident).name : LOG_WORDS[kind]}</span>
              {by && ` by ${by}`}
            </p>
            <p className="text-muted text-xs">
              <ExactTime time={time} />
            </p>
            {text && <p className="mt-1 whitespace-pre-wrap rounded-md bg-subtle px-2.5 py-1.5">{text}</p>}
          </li>
        ))}
      </ol>
      {useMay('respond') && <NoteForm id={incident.id} />}
    </Section>
  );
}
