'use client';

import { type ReactNode, useState } from 'react';
import { useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { Pager, usePages } from '@/components/failures/pager';
import { Section } from '@/components/ui/card';
import { Select } from '@/components/ui/select';
import { Empty, Loaded } from '@/components/ui/states';
import type { Channel, DeliveryList } from '@/lib/notify/replies';
import { DeliveryRow } from './delivery-row';

export function DeliveryLog({ channels }: { channels: readonly Channel[] }): ReactNode {
  const env = useEnv();
  const [chosen, choose] = useState('');
  // The chosen one may have been deleted.
  const channel = channels.find(({ id }) => String(id) === chosen)?.id;
  const pages = usePages([env, channel]);
  const query = useApi<DeliveryList>('/api/v1/deliveries', { channel, cursor: pages.cursor, limit: 20 });
  return (
    <Section
      flush
      title="Delivery log"
      description={`Messages about ${env}, newest first. Open one to see each try.`}
      actions={
        channels.length > 1 && (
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
                  <DeliveryRow key={delivery.id} delivery={delivery} />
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
