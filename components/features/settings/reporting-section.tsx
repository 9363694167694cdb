'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { send } from '@/components/data/request';
import { useApi, useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Form } from '@/components/ui/form';
import { FormError } from '@/components/ui/form-error';
import { Field, Input } from '@/components/ui/input';
import { Loaded } from '@/components/ui/states';
import { RelativeTime } from '@/components/ui/time';
import { useToast } from '@/components/ui/toast';
import type { DestinationSetting } from '@/lib/analysis/reports/replies';

const PATH = '/api/v1/reports/destination';

export function ReportingSection(): ReactNode {
  const query = useApi<DestinationSetting>(PATH);
  return (
    <Section
      title="External reports"
      description="A responder can review an operation’s history and send it to this URL. Nothing is sent automatically."
    >
      <Loaded query={query} rows={2}>
        {(setting) => <DestinationForm {...setting} />}
      </Loaded>
    </Section>
  );
}

function DestinationForm({ destination, unreadable, allows_private }: DestinationSetting): ReactNode {
  const [typed, setTyped] = useState('');
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: (url: string | null) => send('PUT', PATH, { url }),
    onSuccess: async (_, url) => {
      setTyped('');
      await refresh();
      toast({ message: url === null ? 'Reporting is off.' : 'Saved the destination.' });
    },
  });

  return (
    <div className="grid max-w-2xl gap-4">
      <div className="flex items-center justify-between gap-3 rounded-md border bg-canvas px-3 py-2.5">
        {destination ? (
          <>
            <div className="wrap-anywhere min-w-0">
              <p className="font-mono text-xs leading-5">{destination.url}</p>
              <p className="text-muted text-xs">
                Set by {destination.set_by}, <RelativeTime time={destination.set_at} />
              </p>
            </div>
            <Button onClick={() => mutate(null)}>Remove</Button>
          </>
        ) : unreadable ? (
          <>
            <p role="alert" className="text-danger">
              Enter the destination again. It was stored under an encryption key that this server does not have.
            </p>
            <Button onClick={() => mutate(null)}>Remove</Button>
          </>
        ) : (
          <p className="text-muted">No destination is set, so no report can be sent.</p>
        )}
      </div>
      <Form className="grid gap-3" busy={isPending} onSubmit={() => mutate(typed)}>
        <Field
          label={destination ? 'New destination URL' : 'Destination URL'}
          hint={`Responders see the URL’s host and path, but not its user, password or query. Private addresses are ${allows_private ? 'allowed' : 'refused unless ROLLCALL_ALLOW_PRIVATE_WEBHOOKS is true'}.`}
        >
          <Input
            name="url"
            type="url"
            required
            autoComplete="off"
            placeholder="https://support.example.com/reports"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <FormError error={error} />
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <Button type="submit" variant="primary">
            Save
          </Button>
          {destination && <p className="text-muted text-xs">Reports prepared for the old URL will not be sent.</p>}
        </div>
      </Form>
    </div>
  );
}
