import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { plural } from '@/components/data/format';
import { useApi } from '@/components/data/use-api';
import { useMutes } from '@/components/features/mutes/use-mutes';
import { AddChannelLink } from '@/components/shared/alerting/add-channel-link';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Badge, type Tone } from '@/components/ui/badge';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { ExactTime } from '@/components/ui/time';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { Delivery, DeliveryList } from '@/lib/alerting/notifications/replies';
import { useUncovered } from './uncovered';

const PAGE_SIZE = 8;

const REASONS: Record<Delivery['reason'], string> = {
  opened: 'First notification',
  changed: 'Update',
  reminder: 'Reminder',
  new_cause: 'New cause',
  doubled: 'Doubled in size',
  unmuted: 'Mute ended',
  acknowledged: 'Acknowledgement',
  resolved: 'Resolution',
  test: 'Test',
  digest: 'Weekly digest',
};

function outcomeOf({ status, tries }: Delivery): [name: string, tone: Tone] {
  if (status === 'delivered') return ['Delivered', 'neutral'];
  if (status === 'failed') return ['Failed', 'danger'];
  return tries.some(({ ok }) => ok === false) ? ['Retrying', 'warn'] : ['Sending', 'accent'];
}

function Message({ delivery }: { delivery: Delivery }): ReactNode {
  const { channel, reason, status, created_at, finished_at, next_try_at, tries } = delivery;
  const [name, tone] = outcomeOf(delivery);
  const failure = status === 'delivered' ? undefined : tries.findLast(({ ok }) => ok === false);
  return (
    <li className="wrap-anywhere px-4 py-2">
      <p className="flex justify-between gap-3">
        <span className="font-medium">{channel.name}</span> <Badge tone={tone}>{name}</Badge>
      </p>
      <p className="text-muted text-xs">
        {REASONS[reason]} · <ExactTime time={finished_at ?? created_at} />
        {tries.length > 1 && ` · ${tries.length} attempts`}
        {failure && next_try_at && (
          <>
            {' '}
            · next at <ExactTime time={next_try_at} pattern="HH:mm:ss" />
          </>
        )}
      </p>
      {failure?.detail && <p className="mt-0.5 text-xs">{failure.detail}</p>}
    </li>
  );
}

function whyNobody({ env, status, muted }: Incident): string {
  if (env === DEMO_ENV) return 'Nobody: the demo sends no notifications.';
  if (muted) return `Nobody: the incident ${status === 'open' ? 'is' : 'was'} muted.`;
  if (status === 'resolved') return 'Nobody: no notification was sent for this incident.';
  return 'Nobody yet. A channel sends after its group wait, and an escalation only if nobody has acknowledged.';
}

export function IncidentNotifications({ incident }: { incident: Incident }): ReactNode {
  const pages = usePages(incident.id);
  const params = { incident: incident.id, limit: PAGE_SIZE, cursor: pages.cursor };
  const query = useApi<DeliveryList>('/api/v1/deliveries', params);
  const uncovered = useUncovered(incident);
  const muted = useMutes().data?.mutes.filter(({ status }) => status === 'active').length ?? 0;
  const mutes = muted > 0 && incident.status === 'open' && (
    <EnvLink href="/mutes" className="link text-xs leading-5">
      {plural(muted, 'active mute')}
    </EnvLink>
  );
  return (
    <Section flush title="Who was notified?" actions={mutes}>
      <Loaded query={query} rows={1}>
        {({ deliveries, next_cursor }) => (
          <>
            <ul className="divide-y">
              {uncovered && (
                <li className="px-4 py-3">
                  <strong className="font-semibold text-warn">
                    Nobody is paged for {uncovered === 'part' && 'part of '}this incident.
                  </strong>{' '}
                  No working channel covers {uncovered === 'part' ? 'some of its workspaces' : 'it'}. <AddChannelLink />
                </li>
              )}
              {deliveries.map((delivery) => (
                <Message key={delivery.id} delivery={delivery} />
              ))}
              {deliveries.length === 0 && uncovered !== 'all' && <li className="px-4 py-3">{whyNobody(incident)}</li>}
            </ul>
            <Pager label="messages" pages={pages} next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
