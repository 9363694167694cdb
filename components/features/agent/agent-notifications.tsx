import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { MuteRow } from '@/components/features/mutes/mute-row';
import { AddChannelLink } from '@/components/shared/alerting/add-channel-link';
import { type AgentRef, refOf } from '@/components/shared/status/agent-ref';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { ExactTime } from '@/components/ui/time';
import type { AgentNotice } from '@/lib/alerting/notifications/replies';

const WORDS = { told: 'notified', failed: 'failing since', waiting: 'due' };

export function AgentNotifications({ agent }: { agent: AgentRef }): ReactNode {
  const query = useApi<AgentNotice>('/api/v1/deliveries/agent', refOf(agent), { keepPrevious: false });
  const id = query.data?.incident_id;
  const incident = id && (
    <EnvLink href="/incident" params={{ id }} className="link text-xs leading-5">
      Incident {id}
    </EnvLink>
  );
  return (
    <Section flush title="Was anyone notified?" actions={incident}>
      <Loaded query={query} rows={1}>
        {({ verdict, summary, channels, mute }) => (
          <ul className="divide-y">
            <li className="wrap-anywhere px-4 py-3">
              <p>
                {summary} {verdict === 'no_channel' && <AddChannelLink />}
              </p>
              {channels.map(({ id, name, status, at }) => (
                <p key={id} className={status === 'failed' ? 'text-danger' : 'text-muted'}>
                  {name}: {WORDS[status]} <ExactTime time={at} />
                </p>
              ))}
            </li>
            {mute && <MuteRow mute={mute} />}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
