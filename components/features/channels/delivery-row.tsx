import { Check, ChevronRight, Clock, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { Badge } from '@/components/ui/badge';
import { ExactTime, RelativeTime } from '@/components/ui/time';
import type { Delivery } from '@/lib/alerting/notifications/replies';

const STATUSES = {
  delivered: { word: 'Delivered', tone: 'ok', Icon: Check },
  pending: { word: 'Waiting', tone: 'warn', Icon: Clock },
  failed: { word: 'Failed', tone: 'danger', Icon: X },
} as const;

const REASONS: Record<Delivery['reason'], string> = {
  opened: 'opened',
  changed: 'changed',
  reminder: 'is not acknowledged',
  new_cause: 'new cause',
  doubled: 'doubled',
  unmuted: 'mute ended',
  acknowledged: 'was acknowledged',
  resolved: 'resolved',
  test: 'Test',
  digest: 'Weekly digest',
};

/** `env` is its incident's environment, where that is known. */
export function DeliveryRow({ delivery, env }: { delivery: Delivery; env: string | null }): ReactNode {
  const { id, channel, incident_id, reason, status, created_at, next_try_at, tries } = delivery;
  const { word, tone, Icon } = STATUSES[status];
  const numbered = tries.map((one, index) => ({ ...one, number: index + 1 }));
  return (
    <li className="border-t first:border-t-0">
      <details className="group">
        <summary className="flex cursor-pointer list-none flex-wrap items-center gap-x-2.5 gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-canvas">
          <ChevronRight aria-hidden className="size-3.5 text-muted group-open:rotate-90" />
          <Badge tone={tone} className="w-20">
            <Icon aria-hidden /> {word}
          </Badge>
          <span className="wrap-anywhere min-w-0 flex-1 basis-40">
            <span className="font-medium">
              {incident_id !== null && `Incident ${incident_id} `}
              {REASONS[reason]}
            </span>{' '}
            <span className="text-muted">to {channel.name}</span>
          </span>
          <span className="ml-auto text-muted text-xs">
            {tries.length} {tries.length === 1 ? 'try' : 'tries'} · <RelativeTime time={created_at} />
          </span>
        </summary>
        <div className="wrap-anywhere grid gap-1.5 pr-4 pb-3 pl-10 text-xs">
          <ol className="grid gap-1.5">
            {numbered.map(({ number, at, ok, detail }) => (
              <li key={number}>
                <span className="text-muted">
                  Attempt {number}, <ExactTime time={at} />:
                </span>{' '}
                <span className={ok === false ? 'font-medium text-danger' : 'font-medium'}>
                  {ok === null ? 'No response recorded.' : ok ? 'Accepted.' : 'Failed.'}
                </span>{' '}
                {detail}
              </li>
            ))}
          </ol>
          {status === 'pending' && next_try_at && (
            <p>
              Next attempt: <ExactTime time={next_try_at} />
            </p>
          )}
          <p className="font-mono text-muted">{id}</p>
          {incident_id !== null && env !== null && (
            <EnvLink href="/incident" params={{ id: incident_id, env }} className="w-fit underline">
              Open the incident
            </EnvLink>
          )}
        </div>
      </details>
    </li>
  );
}
