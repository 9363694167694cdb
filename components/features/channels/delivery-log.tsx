'use client';

import { type ReactNode, useState } from 'react';
import { useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Section } from '@/components/ui/card';
import { Select } from '@/components/ui/select';
import { Empty, Loaded } from '@/components/ui/states';
import type { Channel, DeliveryList } from '@/lib/alerting/notifications/replies';
import { DeliveryRow } from './delivery-row';

export function DeliveryLog({ channels = [] }: { channels?: readonly Channel[] }): ReactNode {
  const [chosen, choose] = useState('');
  const env = useEnv();
  // The chosen one may have been deleted.
  const shown = channels.find(({ id }) => String(id) === chosen);
  const channel = shown?.id;
  const pages = usePages([env, channel]);
  const query = useApi<DeliveryList>('/api/v1/deliveries', { channel, cursor: pages.cursor, limit: 20 });
  return (
    <Section
      flush
      title="Delivery log"
      description={`${shown ? 'All notifications to this channel, including tests' : `Tests, digests, and notifications about incidents in ${env}`}. Open one to see its delivery attempts.`}
      actions={
        channels.length > 0 && (
          <Select
            aria-label="Channel"
            className="max-w-56"
            value={channel ?? ''}
            onChange={(event) => choose(event.target.value)}
          >
            <option value="">All channels</option>
            {channels.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        )
      }
    >
      <Loaded query={query} rows={3}>
        {({ deliveries, next_cursor }) => (
          <>
            {deliveries.length > 0 ? (
              <ul>
                {deliveries.map((delivery) => (
                  <DeliveryRow key={delivery.id} delivery={delivery} env={shown ? shown.environment : env} />
                ))}
              </ul>
            ) : (
              <Empty title="Nothing has been sent" />
            )}
            <Pager label="deliveries" pages={pages} next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
