import { useMutation } from '@tanstack/react-query';
import { BellOff, CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { Button } from '@/components/ui/button';
import { ExactTime } from '@/components/ui/time';
import { useToast } from '@/components/ui/toast';
import type { Mute } from '@/lib/alerting/mutes/replies';
import { describeScope } from './scope';

export function MuteRow({ mute }: { mute: Mute }): ReactNode {
  const [href, refresh, toast] = [useHref(), useRefresh(), useToast()];
  const scope = describeScope(mute);
  const { mutate, isPending } = useMutation({
    mutationFn: () => send('DELETE', href(`/api/v1/mutes/${mute.id}`)),
    onSuccess: refresh,
    onError: ({ message }) => toast({ message: `Could not end the mute. ${message}`, failed: true }),
  });
  const planned = mute.status === 'planned';
  const Icon = planned ? CalendarClock : BellOff;
  const action = planned ? 'Cancel' : 'End now';
  return (
    <li className="flex items-start gap-2.5 px-4 py-2.5">
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="wrap-anywhere min-w-0 grow">
        <p className="font-medium">{mute.repeating ? `${mute.repeating}: ${scope}` : scope}</p>
        <p className="text-muted text-xs">
          Muted by {mute.by}{' '}
          {planned && (
            <>
              from <ExactTime time={mute.starts_at} pattern="d LLL, HH:mm" />{' '}
            </>
          )}
          until <ExactTime time={mute.ends_at} pattern="d LLL, HH:mm ZZZZ" />
          {mute.repeating && '. It repeats, even if you end this window.'}
        </p>
        {mute.note && <p className="mt-1">{mute.note}</p>}
      </div>
      {useMay('respond') && (
        <Button size="sm" aria-label={`${action}: ${scope}`} disabled={isPending} onClick={() => mutate()}>
          {action}
        </Button>
      )}
    </li>
  );
}
