'use client';

import { BellOff, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Empty, Loaded } from '@/components/ui/states';
import type { Channel, ChannelList } from '@/lib/alerting/notifications/replies';
import { ChannelDialog } from './channel-dialog';
import { ChannelRow } from './channel-row';
import { CoverageWarning } from './coverage';
import { DeleteDialog } from './delete-dialog';
import { DeliveryLog } from './delivery-log';
import { DigestDialog } from './digest-dialog';
import { RenewDialog } from './renew-dialog';

export function ChannelsSection(): ReactNode {
  const query = useApi<ChannelList>('/api/v1/channels');
  const [editing, setEditing] = useState<{ channel?: Channel } | null>(null);
  const [scheduling, setScheduling] = useState<Channel | null>(null);
  const [renewing, setRenewing] = useState<Channel | null>(null);
  const [deleting, setDeleting] = useState<Channel | null>(null);
  return (
    <>
      {query.data?.channels[0] && <CoverageWarning />}
      <Section
        flush
        title="Channels"
        description="Where notifications are sent."
        actions={
          <Button variant="primary" onClick={() => setEditing({})}>
            <Plus aria-hidden />
            New channel
          </Button>
        }
      >
        <Loaded query={query} rows={3}>
          {({ channels }) =>
            channels.length > 0 ? (
              <ul>
                {channels.map((channel) => (
                  <ChannelRow
                    key={channel.id}
                    channel={channel}
                    onEdit={() => setEditing({ channel })}
                    onDigest={() => setScheduling(channel)}
                    onRenew={() => setRenewing(channel)}
                    onDelete={() => setDeleting(channel)}
                  />
                ))}
              </ul>
            ) : (
              <Empty title="No channels yet, so nobody is notified of incidents" icon={BellOff}>
                Add a webhook, Slack, Discord, Microsoft Teams, ntfy, PagerDuty, email or Alertmanager.
              </Empty>
            )
          }
        </Loaded>
        {editing && <ChannelDialog {...editing} onClose={() => setEditing(null)} />}
        {scheduling && <DigestDialog channel={scheduling} onClose={() => setScheduling(null)} />}
        {renewing && <RenewDialog channel={renewing} onClose={() => setRenewing(null)} />}
        {deleting && <DeleteDialog channel={deleting} onClose={() => setDeleting(null)} />}
      </Section>
      <DeliveryLog channels={query.data?.channels} />
    </>
  );
}
