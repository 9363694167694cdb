import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { MuteButton } from '@/components/features/mutes/mute-button';
import { suggestForIncident } from '@/components/features/mutes/scope';
import { TONE_TEXT } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { RelativeTime } from '@/components/ui/time';
import { useToast } from '@/components/ui/toast';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { lookOf } from './looks';

const CARD_WHEN_WIDE = 'bg-surface lg:rounded-lg lg:border lg:p-4 lg:shadow-xs';
const UNDER_THE_THUMB = 'z-20 max-lg:fixed max-lg:inset-x-0 max-lg:bottom-0 max-lg:border-t max-lg:px-4 max-lg:py-2.5';

function StatusText({ incident, className }: { incident: Incident; className?: string }): ReactNode {
  const { name, tone } = lookOf(incident);
  const { acknowledged, resolved_at, round, muted } = incident;
  return (
    <div className={clsx('min-w-0 grow basis-0 lg:basis-full', className)}>
      <p role="status" className={clsx('font-semibold', TONE_TEXT[tone])}>
        {name}
      </p>
      <p className="text-muted text-xs max-lg:truncate lg:wrap-anywhere">
        {resolved_at ? (
          <RelativeTime time={resolved_at} />
        ) : muted ? (
          'It pages if it outlasts the mute.'
        ) : acknowledged ? (
          <>
            <RelativeTime time={acknowledged.at} /> by {acknowledged.by}
          </>
        ) : round > 1 ? (
          'The incident has doubled in size since it was acknowledged.'
        ) : (
          'Acknowledge to stop reminders.'
        )}
      </p>
    </div>
  );
}

/** Where it stands and what may be done: a card on a wide screen, a bar at the foot of a narrow one. */
export function IncidentActions({ incident, className }: { incident: Incident; className?: string }): ReactNode {
  const [href, refresh, toast] = [useHref(), useRefresh(), useToast()];
  const [closing, setClosing] = useState(false);
  const mayAct = useMay('respond') && incident.status === 'open';
  const { mutate, isPending } = useMutation({
    mutationFn: (action: 'acknowledge' | 'resolve') => send('POST', href(`/api/v1/incidents/${incident.id}/${action}`)),
    onError: ({ message }, action) => toast({ message: `Could not ${action} the incident. ${message}`, failed: true }),
    onSettled: () => refresh().then(() => setClosing(false)),
  });
  const asks = mayAct && !incident.acknowledged;
  return (
    <section
      aria-label="Response"
      className={clsx('flex items-center gap-x-2 gap-y-3 lg:flex-wrap', CARD_WHEN_WIDE, UNDER_THE_THUMB, className)}
    >
      <StatusText incident={incident} className={clsx(asks && 'max-sm:sr-only')} />
      {asks && (
        <Button
          variant="primary"
          size="lg"
          aria-busy={isPending}
          onClick={() => isPending || mutate('acknowledge')}
          className="max-sm:grow lg:grow"
        >
          <Check aria-hidden />
          Acknowledge
        </Button>
      )}
      {mayAct && <MuteButton size="lg" suggestion={suggestForIncident(incident)} />}
      {mayAct && incident.kind !== 'agents' && (
        <Button size="lg" onClick={() => setClosing(true)}>
          Close
        </Button>
      )}
      <Dialog
        open={closing}
        onOpenChange={setClosing}
        title="Close this incident?"
        description="The incident is marked as resolved and reminders stop. The underlying problem stays visible on its own page, and metrics do not change."
        actions={
          <>
            <Button onClick={() => setClosing(false)}>Cancel</Button>
            <Button variant="primary" aria-busy={isPending} onClick={() => isPending || mutate('resolve')}>
              Close the incident
            </Button>
          </>
        }
      />
    </section>
  );
}
